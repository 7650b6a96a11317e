//! The page's questions about the text and its values.
