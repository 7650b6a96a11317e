//! The typos within one clause: in its name, its sign or its value.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use base::value::{fold_case, same_ignoring_case};
use base::wording::{Quoted, closest, listed, quoted};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::Clause;
use super::spellings::{NO_BOOLEANS, is_truth_value};
use super::{INVISIBLE, LONGEST_TEXT, MOST_GUESSES, NO_KEYWORDS, Typo};
use crate::constraint::{Operator, compare, number};
use crate::model::{Cluster, Form, Written};

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
const WHOLE_VALUES_ONLY: &str =
    "A parameter is substituted only when it is the whole value. To vary a constraint, put all of it in one parameter.";

pub struct Finder<'a, 't> {
    cluster: &'a Cluster,
    text: &'t str,
    /// Each name with each value that the text compares it with.
    asked: FxHashSet<(&'t str, &'t str)>,
    names: OnceCell<IndexSet<&'a str>>,
    /// By name, what the nodes have. A list of nodes names one property many times.
    values: RefCell<FxHashMap<String, Rc<IndexSet<&'a str>>>>,
    /// How often a name or a value that is only spelled much like another may still be looked for.
    guesses_left: Cell<usize>,
    /// How many bytes of parameters' values may still be put into the fixed text.
    bytes_left: Cell<usize>,
}

impl<'a, 't> Finder<'a, 't> {
    pub fn new(cluster: &'a Cluster, text: &'t str, clauses: &[Clause], guesses: bool) -> Self {
        let pair = |clause: &Clause| Some((&text[clause.name.clone()], &text[clause.comparison.clone()?.1]));
        Finder {
            cluster,
            text,
            asked: clauses.iter().filter_map(pair).collect(),
            names: OnceCell::new(),
            values: RefCell::default(),
            guesses_left: Cell::new(if guesses { MOST_GUESSES } else { 0 }),
            bytes_left: Cell::new(LONGEST_TEXT),
        }
    }

    fn values_of(&self, name: &str) -> Rc<IndexSet<&'a str>> {
        self.values.borrow_mut().entry(name.to_owned()).or_insert_with(|| self.cluster.values_of(name).into()).clone()
    }

    fn guess(&self, typed: &str, candidates: &IndexSet<&'a str>) -> Option<&'a str> {
        self.guesses_left.set(self.guesses_left.get().checked_sub(1)?);
        closest(typed, candidates.iter().copied())
    }

    /// The value of a manifest's parameter, if it is known and not too long to write out.
    fn parameter(&self, name: &str) -> Option<&'a str> {
        let value = self.cluster.parameters.get(&fold_case(name))?.known()?;
        self.bytes_left.set(self.bytes_left.get().checked_sub(value.len())?);
        Some(value)
    }

    /// Where a declared parameter's value cannot be tried, the typo stands by itself.
    fn unsubstituted(&self, place: &Range<usize>, written: &str, label: &str, meant: Option<String>) -> Typo<'a> {
        let is_declared = self.cluster.parameters.contains_key(&fold_case(&written[1..written.len() - 1]));
        let summary = format!("the parameter {} is not substituted", quoted(written));
        let is_evident = is_declared && meant.is_none();
        let typo = Typo::new(place, &summary, label, WHOLE_VALUES_ONLY).meaning(meant);
        Typo { is_evident, inlines_parameter: true, ..typo }
    }

    pub fn examine(&self, clause: &Clause, typos: &mut Vec<Typo<'a>>) {
        let is_property = || self.cluster.knows_property(&self.text[clause.name.clone()]);
        let in_words = clause.negated_in_words(self.text).filter(|_| !is_property());
        let clause = in_words.as_ref().unwrap_or(clause);
        if let Some(typo) = self.parameter_within(&clause.name) {
            return typos.push(typo);
        }
        let Some((sign, value)) = &clause.comparison else { return typos.extend(self.lone_word(clause)) };
        typos.extend(self.negation(clause, sign));
        let written = &self.text[sign.clone()];
        let meant = match written {
            "=" | "===" => "==",
            "<>" | "!==" | "=!" => "!=",
            "=>" => ">=",
            "=<" => "<=",
            _ => written,
        };
        if meant != written {
            let summary =
                if written == "=" { "a single `=` is no comparison" } else { &format!("`{written}` is no operator") };
            let rule = "The comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`. A single `=` is part of a word, and a word alone matches no node.";
            typos.push(Typo::new(sign, summary, &format!("write `{meant}`"), rule).certain().meaning(Some(meant)));
        }
        let Some(operator) = Operator::of(meant).filter(|&operator| operator != Operator::Option) else { return };
        if let Some(found) = self.reversed(&clause.name, operator, value) {
            return typos.extend(found);
        }
        let name_typo = self.name(&clause.name);
        let renaming = name_typo.as_ref().and_then(|typo| typo.changes.first());
        let name = renaming.map_or(&self.text[clause.name.clone()], |(_, name)| name);
        let value_typo = self.value(name, operator, value);
        typos.extend(name_typo.into_iter().chain(value_typo));
    }

    /// A negation that does not reach over the comparison with this sign.
    fn negation(&self, clause: &Clause, sign: &Range<usize>) -> Option<Typo<'a>> {
        let (negation, gap) = (clause.negation.as_ref()?, clause.name.end..sign.start);
        let written = self.text[negation.clone()].trim_end();
        let (summary, rule) = if written.starts_with('!') {
            let rule = "`!` binds tighter than a comparison, so what it negates needs brackets.";
            ("`!` applies to the name alone".to_owned(), rule)
        } else {
            (format!("{} is no operator", quoted(written)), NO_KEYWORDS)
        };
        let mut changes = vec![(negation.clone(), "!(".to_owned()), (clause.end()..clause.end(), ")".to_owned())];
        changes.extend(self.text[gap.clone()].split_once(')').map(|(_, after)| (gap, after.to_owned())));
        let place = negation.start..negation.start + written.len();
        Some(Typo { changes, ..Typo::new(&place, &summary, "write `!(a == b)`", rule).certain() })
    }

    /// The `b` of `Name == a || b`. `first` is that comparison, and `last` the clause before this one.
    pub fn further_value(&self, first: &Clause, last: &Clause, clause: &Clause) -> Option<Typo<'a>> {
        let (name, word) = (&self.text[first.name.clone()], &self.text[clause.name.clone()]);
        let (sign, gap) = (&self.text[first.comparison.clone()?.0], last.end()..clause.name.start);
        let joint = match (sign, self.text[gap.clone()].trim()) {
            _ if clause.comparison.is_some() || first.negation.is_some() => return None,
            ("==", "||") => "||",
            // Every value differs from one of two, so "neither" is meant.
            ("!=", "||" | "&&") => "&&",
            _ => return None,
        };
        let is_value = self.values_of(name).contains(word) && !self.cluster.knows_property(word);
        let typo = self.lone_word(clause).filter(|_| is_value)?;
        let changes = vec![(gap.start..clause.name.end, format!(" {joint} {name} {sign} {word}"))];
        Some(Typo { changes, rule: "Each value needs a comparison of its own.", ..typo })
    }

    /// A `[Name]` in this part of the text.
    fn parameter_within(&self, part: &Range<usize>) -> Option<Typo<'a>> {
        let word = Some(&self.text[part.clone()]).filter(|word| !self.cluster.knows_property(word))?;
        let open = word.find('[')?;
        let written = &word[open..=open + word[open..].find(']')?];
        let place = part.start + open..part.start + open + written.len();
        // A whole clause that holds `||` would bind otherwise than it seems to.
        let bracketed = |value: &str| if value.contains("||") { format!("({value})") } else { value.to_owned() };
        let meant = self.parameter(&written[1..written.len() - 1]).map(bracketed);
        Some(self.unsubstituted(&place, written, "this stays as it is written", meant))
    }

    fn lone_word(&self, clause: &Clause) -> Option<Typo<'a>> {
        let word = Some(&self.text[clause.name.clone()]).filter(|&word| word != "true")?;
        let values = self.values_of(word);
        let truth = values.iter().copied().find(|value| value.eq_ignore_ascii_case("true"));
        let may_be_name = !word.contains(char::is_whitespace) && number(word).is_none();
        let truth = truth.or((self.cluster.nodes.is_empty() && may_be_name).then_some("true"));
        let sign = if clause.negation.is_some() { "!=" } else { "==" };
        let place = clause.negation.as_ref().map_or(clause.name.start, |negation| negation.start)..clause.name.end;
        let rule = "A constraint has no booleans. Every name must be compared with a value.";
        let summary = format!("{} is compared with nothing", quoted(word));
        let typo = Typo::new(&place, &summary, "a word alone matches no node", rule);
        Some(typo.certain().meaning(truth.map(|truth| format!("{word} {sign} {truth}"))))
    }

    /// The typo of `value == Name`, and any in that value. The first fixes both.
    fn reversed(&self, name: &Range<usize>, operator: Operator, value: &Range<usize>) -> Option<Vec<Typo<'a>>> {
        let (left, right) = (&self.text[name.clone()], &self.text[value.clone()]);
        let is_property =
            self.cluster.knows_property(right) || (self.cluster.nodes.is_empty() && number(left).is_some());
        let mirrored = match operator {
            _ if !is_property || self.cluster.knows_property(left) => return None,
            Operator::Less => ">",
            Operator::Greater => "<",
            Operator::AtLeast => "<=",
            Operator::AtMost => ">=",
            Operator::Equal | Operator::NotEqual => operator.sign(),
            _ => return None,
        };
        let label = format!("this looks up a property {}", quoted(left));
        let rule = "The left side is always a property's name, and the right side always a value.";
        let mut in_value = self.value(right, operator, name);
        let meant = in_value.as_mut().and_then(|typo| typo.changes.pop()).map_or(left.to_owned(), |(_, meant)| meant);
        let typo = Typo::new(&(name.start..value.end), "the property stands on the right", &label, rule);
        Some([typo.meaning(Some(format!("{right} {mirrored} {meant}")))].into_iter().chain(in_value).collect())
    }

    fn name(&self, place: &Range<usize>) -> Option<Typo<'a>> {
        let (cluster, name) = (self.cluster, &self.text[place.clone()]);
        // Without nodes any name may be right: `nodeType` is free to be declared.
        // An invisible character is a typo of its own.
        if name.is_empty() || cluster.nodes.is_empty() || cluster.knows_property(&name.replace(INVISIBLE, "")) {
            return None;
        }
        let bare = name.trim_matches(QUOTES);
        let names = self.names.get_or_init(|| cluster.property_names());
        let meant = names.iter().copied().find(|known| same_ignoring_case(known, bare));
        let meant = meant.or_else(|| self.guess(bare, names));
        let label = match meant {
            Some(meant) if meant == name => return None,
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => format!("the nodes have {}", listed(names.iter().map(Quoted))),
        };
        let rule = "A name that no node has is refused when the service is created. Letter case counts.";
        Some(Typo::new(place, &format!("no node has a property {}", quoted(name)), &label, rule).meaning(meant))
    }

    fn value(&self, name: &str, operator: Operator, place: &Range<usize>) -> Option<Typo<'a>> {
        let (values, wanted) = (self.values_of(name), &self.text[place.clone()]);
        let test =
            if matches!(operator, Operator::Equal | Operator::NotEqual) { Operator::Equal } else { Operator::In };
        let occurs = |wanted: &str| match operator.is_ordering() {
            true => number(wanted).is_some(),
            false => values.get(wanted).into_iter().chain(&*values).any(|own| compare(own, test, wanted) == Some(true)),
        };
        if occurs(wanted) {
            return None;
        }
        let unquoted = wanted.trim_matches(QUOTES);
        let parameter = unquoted.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        if let Some(typo) = self.parameter_within(place).filter(|_| parameter.is_none()) {
            return Some(typo);
        }
        let given = parameter.and_then(|name| self.parameter(name));
        let bare = given.unwrap_or(unquoted);
        let near = values.iter().copied().find(|own| same_ignoring_case(own, bare)).or_else(|| {
            let is_guessable = operator == Operator::Equal && number(bare).is_none();
            is_guessable.then(|| self.guess(bare, &values))?
        });
        let meant = if occurs(bare) { bare } else { near.unwrap_or(bare) };
        let asks = &format!("this asks for the text {}", quoted(wanted));
        let typo = if parameter.is_some() {
            self.unsubstituted(place, unquoted, asks, given.map(|_| meant.to_owned()))
        } else if unquoted != wanted {
            let rule = "A constraint has no quoting: quotes are compared as part of the value.";
            Typo::new(place, "the quotes are part of the value", asks, rule).meaning(Some(meant))
        } else if operator.is_ordering() {
            let rule = "Creation reports this as ConstraintKeyUndefined, though the name is not the cause.";
            Typo::new(place, &format!("`{}` compares only numbers", operator.sign()), "this is no number", rule)
                .certain()
        } else {
            self.near_miss(name, place, near?, asks)
        };
        Some(typo)
    }

    /// The nodes have the value `near`, and the constraint asks for something much like it.
    fn near_miss(&self, name: &str, place: &Range<usize>, near: &str, label: &str) -> Typo<'a> {
        let declared = self.cluster.node_types.iter().filter_map(|node_type| node_type.properties.get(name));
        let near_values: Vec<&Written> =
            declared.filter(|value| value.text == near && !self.cluster.is_assumed()).collect();
        let summary = match near_values.iter().any(|value| value.form == Form::JsonBoolean) {
            true => format!("JSON `{}` reached the nodes as the text `{near}`", near.to_lowercase()),
            false => format!("the nodes have {}, not {}", quoted(near), quoted(&self.text[place.clone()])),
        };
        // A constraint that asks for both spellings is written to suit either.
        let is_evident = is_truth_value(near)
            && near.eq_ignore_ascii_case(&self.text[place.clone()])
            && !near_values.is_empty()
            && !self.asked.contains(&(name, near));
        let rule =
            if is_truth_value(near) { NO_BOOLEANS } else { "Values are compared as text, and letter case counts." };
        Typo { near_values, is_evident, ..Typo::new(place, &summary, label, rule).meaning(Some(near)) }
    }
}
