//! Questions that the page asks about a place or a part of the workspace.
