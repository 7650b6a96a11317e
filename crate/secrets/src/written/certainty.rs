//! How sure it is that the value in a holder is a secret.

use base::outline::Entry;
use rustc_hash::FxHashSet;

use super::declarations::Declarations;
use super::holders::{Holder, Role};
use crate::names::Hint;
use crate::shapes::looks_like_password;

/// With more undeclared names than this, a file is for another template rather than misspelt.
const MOST_TYPOS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    Declared,
    Named(Hint),
}

/// `holders` are those of one file. If any file `is_broken`, a declaration may be lost.
pub fn judge(holders: &mut [Holder], declarations: &Declarations, is_broken: bool) {
    let is_undeclared = |holder: &&mut Holder| holder.role == Role::Given && !declarations.has(holder.name);
    let undeclared = holders.iter_mut().filter(is_undeclared).map(|holder| holder.role = Role::Undeclared).count();
    let lacks_secret = (1..=MOST_TYPOS).contains(&undeclared) && {
        let given: FxHashSet<String> = holders.iter().map(|holder| holder.name.to_lowercase()).collect();
        declarations.secure_names().any(|name| !given.contains(name))
    };
    for holder in holders.iter_mut().filter(|holder| holder.certainty.is_none()) {
        let is_of_parameter = !matches!(holder.role, Role::Passed | Role::Member);
        holder.certainty = match holder.role {
            role if role != Role::Member && declarations.is_secure(holder.name) => Some(Certainty::Declared),
            Role::Undeclared if declarations.is_typo_of_secure(holder.name) => Some(Certainty::Declared),
            Role::Given | Role::Undeclared if is_broken && has_secure_member(holder.value, declarations) => {
                Some(Certainty::Declared)
            }
            _ if holder.value.holds_entries() => None,
            Role::Undeclared if lacks_secret => Some(Certainty::Named(Hint::Strong)),
            _ => match declarations.hint(holder.name) {
                Hint::None if is_of_parameter && looks_like_password(&holder.value.text()) => {
                    Some(Certainty::Named(Hint::Weak))
                }
                Hint::None => None,
                hint => Some(Certainty::Named(hint)),
            },
        };
    }
}

/// The declaration of the whole may be broken, and that of the member still be read.
fn has_secure_member(value: &Entry, declarations: &Declarations) -> bool {
    value.children.iter().any(|member| declarations.is_secure(&member.name) || has_secure_member(member, declarations))
}
