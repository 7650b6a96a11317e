//! What sharing a workspace needs to know: its secrets, and the least of it that shows a fault.
