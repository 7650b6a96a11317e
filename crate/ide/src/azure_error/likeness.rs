//! Whether a name in Azure's error is one of ours, of which parts may be unknown or assumed.

/// What `uniqueString` gives.
const HASH_LENGTH: usize = 13;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Differs,
    /// It cannot be told.
    Open,
    Same,
}

impl Fit {
    pub fn of_best(fits: impl IntoIterator<Item = Fit>) -> Fit {
        fits.into_iter().max().unwrap_or(Fit::Differs)
    }

    pub fn same_if(holds: bool) -> Fit {
        if holds { Fit::Same } else { Fit::Differs }
    }

    pub fn open_if(holds: bool) -> Fit {
        if holds { Fit::Open } else { Fit::Differs }
    }
}

/// All names are squeezed.
pub struct Likeness {
    /// The resource group that is taken here, unless the error shows that it is the real one.
    pub assumed_group: Option<String>,
}

impl Likeness {
    /// Either may be a name, a path or a whole id, so they are compared from the end.
    pub fn of_paths(&self, ours: &str, theirs: &str) -> Fit {
        if let Some(start) = ours.strip_suffix('…') {
            return Fit::open_if(start.starts_with("/subscriptions/") || theirs.starts_with(start));
        }
        let (ours, theirs) = (segments(ours), segments(theirs));
        let mut fit = Fit::same_if(!ours.is_empty() && !theirs.is_empty());
        for (own, their) in ours.iter().rev().zip(theirs.iter().rev()) {
            fit = fit.min(self.of_names(own, their));
            // An unknown may stand for any number of segments.
            if own.contains(['{', '}']) {
                break;
            }
        }
        fit
    }

    pub fn of_names(&self, ours: &str, theirs: &str) -> Fit {
        let has_ends = |start: &str, end: &str| theirs.strip_prefix(start).is_some_and(|rest| rest.ends_with(end));
        if ours == theirs {
            Fit::Same
        } else if ours.contains(['{', '}', '…']) {
            let start = ours.split_once(['{', '…']).map_or("", |(start, _)| start);
            Fit::open_if(has_ends(start, ours.rsplit_once('}').map_or("", |(_, end)| end)))
        } else if let Some(group) = &self.assumed_group {
            let has_group = ours.split_once(group.as_str()).is_some_and(|(start, end)| has_ends(start, end));
            Fit::open_if(has_group || differ_by_a_hash(ours, theirs))
        } else {
            Fit::Differs
        }
    }
}

/// Those of an id that follow its scope.
pub fn segments(path: &str) -> Vec<&str> {
    let own = path.rsplit_once("/providers/").map_or(path, |(_, own)| own);
    own.split('/').filter(|segment| !segment.is_empty()).collect()
}

/// What stands before the resource's own path in an id.
pub fn scope(id: &str) -> Option<&str> {
    id.split_once("/providers/").map(|(scope, _)| scope)
}

/// Whether it starts with a provider's namespace, and so is no mere name.
pub fn has_type(path: &str) -> bool {
    matches!(segments(path).as_slice(), [namespace, _, _, ..] if namespace.contains('.'))
}

fn differ_by_a_hash(ours: &str, theirs: &str) -> bool {
    let pairs = || ours.bytes().zip(theirs.bytes());
    let is_hashed = |byte: u8| matches!(byte, b'a'..=b'z' | b'2'..=b'7');
    let differs = |(own, their): (u8, u8)| own != their;
    let Some((first, last)) = pairs().position(differs).zip(pairs().rposition(differs)) else { return false };
    // Two hashes may happen to start or end alike.
    ours.len() == theirs.len()
        && (HASH_LENGTH - 2..=HASH_LENGTH).contains(&(last + 1 - first))
        && ours.len() >= HASH_LENGTH
        && pairs().take(last + 1).skip(first).all(|(own, their)| is_hashed(own) && is_hashed(their))
}
