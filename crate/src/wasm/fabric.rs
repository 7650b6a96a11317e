//! The page's questions about placement.
