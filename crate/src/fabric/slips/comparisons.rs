//! The slips within one clause: in its name, its sign or its value.

use std::ops::Range;

use super::clauses::Clause;
use super::{INVISIBLE, LONGEST_TEXT, Slip};
use crate::fabric::constraint::{Operator, compare, number};
use crate::fabric::model::{Cluster, Form, Written};
use crate::value::{fold_case, same_ignoring_case};
use crate::wording::{closest, listed, quoted};

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
const WHOLE_VALUES_ONLY: &str =
    "A parameter is substituted only when it is the whole value. To vary a constraint, put all of it in one parameter.";

pub struct Finder<'a, 't> {
    pub cluster: &'a Cluster,
    pub text: &'t str,
    /// Whether a name or a value that is only spelled much like another counts.
    pub guesses: bool,
}

impl<'a> Finder<'a, '_> {
    pub fn examine(&self, clause: &Clause, slips: &mut Vec<Slip<'a>>) {
        if let Some(slip) = self.parameter_within(&clause.name) {
            return slips.push(slip);
        }
        let Some((sign, value)) = &clause.comparison else { return slips.extend(self.lone_word(clause)) };
        if let Some(negation) = &clause.negation {
            let rule = "`!` binds tighter than a comparison, so what it negates needs brackets.";
            let slip =
                Slip::new(negation, "`!` applies to the name alone".to_owned(), "write `!(a == b)`".to_owned(), rule);
            let changes = vec![(negation.clone(), "!(".to_owned()), (value.end..value.end, ")".to_owned())];
            slips.push(Slip { changes, ..slip.certain() });
        }
        let written = &self.text[sign.clone()];
        let meant = match written {
            "=" | "===" => "==",
            "<>" | "!==" | "=!" => "!=",
            "=>" => ">=",
            "=<" => "<=",
            _ => written,
        };
        if meant != written {
            let summary = if written == "=" {
                "a single `=` is no comparison".to_owned()
            } else {
                format!("`{written}` is no operator")
            };
            let rule = "The comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`. A single `=` is part of a word, and a word alone matches no node.";
            slips.push(Slip::new(sign, summary, format!("write `{meant}`"), rule).certain().meaning(Some(meant)));
        }
        let Some(operator) = Operator::of(meant).filter(|&operator| operator != Operator::Option) else { return };
        if let Some(slip) = self.reversed(&clause.name, operator, value) {
            return slips.push(slip);
        }
        let name_slip = self.name(&clause.name);
        let name = name_slip
            .iter()
            .flat_map(|slip| &slip.changes)
            .next()
            .map_or(&self.text[clause.name.clone()], |(_, name)| name);
        let value_slip = self.value(name, operator, value);
        slips.extend(name_slip.into_iter().chain(value_slip));
    }

    /// A `[Name]` in this part of the text.
    fn parameter_within(&self, part: &Range<usize>) -> Option<Slip<'a>> {
        let word = Some(&self.text[part.clone()]).filter(|word| !self.cluster.knows_property(word))?;
        let open = word.find('[')?;
        let written = &word[open..=open + word[open..].find(']')?];
        let given = self.cluster.parameters.get(&fold_case(&written[1..written.len() - 1])).and_then(Written::known);
        let place = part.start + open..part.start + open + written.len();
        let summary = format!("the parameter {} is not substituted", quoted(written));
        let slip = Slip::new(&place, summary, "this stays as it is written".to_owned(), WHOLE_VALUES_ONLY);
        // A whole clause that holds `||` would bind otherwise than it seems to.
        let meant = given.filter(|value| value.len() <= LONGEST_TEXT);
        Some(
            slip.meaning(meant.map(|value| if value.contains("||") { format!("({value})") } else { value.to_owned() })),
        )
    }

    fn lone_word(&self, clause: &Clause) -> Option<Slip<'a>> {
        let word = Some(&self.text[clause.name.clone()]).filter(|&word| word != "true")?;
        let values = self.cluster.values_of(word);
        let truth = values.iter().copied().find(|value| value.eq_ignore_ascii_case("true"));
        let truth = truth.or((self.cluster.nodes.is_empty() && !word.contains(char::is_whitespace)).then_some("true"));
        let sign = if clause.negation.is_some() { "!=" } else { "==" };
        let place = clause.negation.as_ref().map_or(clause.name.start, |negation| negation.start)..clause.name.end;
        let rule = "A constraint has no booleans. Every name must be compared with a value.";
        let slip = Slip::new(
            &place,
            format!("{} is compared with nothing", quoted(word)),
            "a word alone matches no node".to_owned(),
            rule,
        );
        Some(slip.certain().meaning(truth.map(|truth| format!("{word} {sign} {truth}"))))
    }

    fn reversed(&self, name: &Range<usize>, operator: Operator, value: &Range<usize>) -> Option<Slip<'a>> {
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
        let (summary, label) =
            ("the property stands on the right".to_owned(), format!("this looks up a property {}", quoted(left)));
        let rule = "The left side is always a property's name, and the right side always a value.";
        Some(
            Slip::new(&(name.start..value.end), summary, label, rule)
                .meaning(Some(format!("{right} {mirrored} {left}"))),
        )
    }

    fn name(&self, place: &Range<usize>) -> Option<Slip<'a>> {
        let (cluster, name) = (self.cluster, &self.text[place.clone()]);
        // Without nodes any name may be right: `nodeType` is free to be declared.
        // An invisible character is a slip of its own.
        if name.is_empty() || cluster.nodes.is_empty() || cluster.knows_property(&name.replace(INVISIBLE, "")) {
            return None;
        }
        let bare = name.trim_matches(QUOTES);
        let names = cluster.property_names();
        let meant = names.iter().copied().find(|known| same_ignoring_case(known, bare));
        let meant = meant.or_else(|| closest(bare, names.iter().copied()).filter(|_| self.guesses));
        let label = match meant {
            Some(meant) if meant == name => return None,
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => format!("the nodes have {}", listed(names.iter().map(quoted))),
        };
        let rule = "A name that no node has is refused when the service is created. Letter case counts.";
        Some(Slip::new(place, format!("no node has a property {}", quoted(name)), label, rule).meaning(meant))
    }

    fn value(&self, name: &str, operator: Operator, place: &Range<usize>) -> Option<Slip<'a>> {
        let (cluster, wanted) = (self.cluster, &self.text[place.clone()]);
        let values = cluster.values_of(name);
        let test =
            if matches!(operator, Operator::Equal | Operator::NotEqual) { Operator::Equal } else { Operator::In };
        let occurs = |wanted: &str| match operator.is_ordering() {
            true => number(wanted).is_some(),
            false => values.iter().any(|own| compare(own, test, wanted) == Some(true)),
        };
        if occurs(wanted) {
            return None;
        }
        let unquoted = wanted.trim_matches(QUOTES);
        let parameter = unquoted.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        if let Some(slip) = self.parameter_within(place).filter(|_| parameter.is_none()) {
            return Some(slip);
        }
        let given = parameter.and_then(|name| cluster.parameters.get(&fold_case(name))?.known());
        let bare = given.unwrap_or(unquoted);
        let near = values.iter().copied().find(|own| same_ignoring_case(own, bare)).or_else(|| {
            let is_guessable = self.guesses && operator == Operator::Equal && number(bare).is_none();
            closest(bare, values.iter().copied()).filter(|_| is_guessable)
        });
        let meant = if occurs(bare) { bare } else { near.unwrap_or(bare) };
        let asks = format!("this asks for the text {}", quoted(wanted));
        let slip = if parameter.is_some() {
            Slip::new(place, format!("the parameter {} is not substituted", quoted(unquoted)), asks, WHOLE_VALUES_ONLY)
                .meaning(given.map(|_| meant))
        } else if unquoted != wanted {
            let rule = "A constraint has no quoting: quotes are compared as part of the value.";
            Slip::new(place, "the quotes are part of the value".to_owned(), asks, rule).meaning(Some(meant))
        } else if operator.is_ordering() {
            let rule = "Creation reports this as ConstraintKeyUndefined, though the name is not at fault.";
            Slip::new(
                place,
                format!("`{}` compares only numbers", operator.sign()),
                "this is no number".to_owned(),
                rule,
            )
            .certain()
        } else {
            self.near_miss(name, place, near?, asks)
        };
        Some(slip)
    }

    /// The nodes have the value `near`, and the constraint asks for something much like it.
    fn near_miss(&self, name: &str, place: &Range<usize>, near: &str, label: String) -> Slip<'a> {
        let declared = self.cluster.node_types.iter().filter_map(|node_type| node_type.properties.get(name));
        let near_values: Vec<&Written> =
            declared.filter(|value| value.text == near && !self.cluster.is_assumed()).collect();
        let summary = match near_values.iter().any(|value| value.form == Form::JsonBoolean) {
            true => format!("JSON `{}` reached the nodes as the text `{near}`", near.to_lowercase()),
            false => format!("the nodes have {}, not {}", quoted(near), quoted(&self.text[place.clone()])),
        };
        let rule = "A constraint has no booleans. Values are compared as text, and letter case counts.";
        Slip { near_values, ..Slip::new(place, summary, label, rule).meaning(Some(near)) }
    }
}
