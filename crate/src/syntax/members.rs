//! The members of a JSON object, and how one is found by its name.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Node;
use crate::source::Span;
use crate::value::{AnyCase, Caseless, SharedStr, same_ignoring_case};

/// Up to this many members, a scan is quicker than building an index.
const FEW: usize = 64;

#[derive(Clone, Debug)]
pub struct Member {
    pub key: SharedStr,
    pub key_span: Span,
    pub value: Node,
}

/// No two keys are spelled alike. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Members {
    list: Rc<[Member]>,
    /// Only a wide object has one, and builds it on first use.
    index: Option<Rc<OnceCell<Index>>>,
}

type Index = IndexMap<Caseless, usize, FxBuildHasher>;

impl Members {
    /// The last of that name, in any letter case.
    pub fn named(&self, key: &str) -> Option<&Member> {
        match &self.index {
            Some(index) => self.look_up(index, key),
            None if key.is_ascii() => self.iter().rfind(|member| member.key.eq_ignore_ascii_case(key)),
            None => self.iter().rfind(|member| same_ignoring_case(&member.key, key)),
        }
    }

    #[cold]
    fn look_up(&self, index: &OnceCell<Index>, key: &str) -> Option<&Member> {
        let build = || self.iter().enumerate().map(|(at, member)| (Caseless(member.key.clone()), at)).collect();
        index.get_or_init(build).get(&AnyCase(key)).map(|&at| &self.list[at])
    }
}

impl Deref for Members {
    type Target = [Member];

    fn deref(&self) -> &[Member] {
        &self.list
    }
}

impl FromIterator<Member> for Members {
    fn from_iter<I: IntoIterator<Item = Member>>(members: I) -> Members {
        let list: Rc<[Member]> = members.into_iter().collect();
        Members { index: (list.len() > FEW).then(Rc::default), list }
    }
}
