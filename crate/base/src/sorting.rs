//! Stable sorts that share one copy of the algorithm. Each use of the standard ones adds 6 kB to the wasm.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_indexes(self.len(), &|left, right| compare(&self[left], &self[right]));
        rearrange(sources, &mut |left, right| self.swap(left, right));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sorted_indexes(keys.len(), &|left, right| keys[left].cmp(&keys[right]));
        rearrange(sources, &mut |left, right| self.swap(left, right));
    }
}

#[expect(clippy::disallowed_methods)]
#[inline(never)]
fn sorted_indexes(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..length).collect();
    indexes.sort_by(|&left, &right| compare(left, right));
    indexes
}

/// Brings to each place the item that `sources` names for it, one cycle of the permutation at a time.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_items_keep_their_order() {
        let mut words = ["ccc", "b", "dd", "a", "eeee", "", "aa"];
        words.order_by_key(|word| word.len());
        assert_eq!(words, ["", "b", "a", "dd", "aa", "ccc", "eeee"]);
        words.order();
        assert_eq!(words, ["", "a", "aa", "b", "ccc", "dd", "eeee"]);
    }
}
