//! The core is built twice. The page starts with the small edition, which reads ARM templates alone, and fetches the
//! whole one when it is first needed. The linker drops from the small one whatever only [`if_whole`] leads to.

/// In the small edition `work` would have nothing to do, because [`crate::analysis::is_templates_only`] holds.
#[inline(always)]
pub fn if_whole<T>(work: impl FnOnce() -> T) -> Option<T> {
    cfg!(feature = "whole").then(work)
}
