//! The names in one of Azure's sentences, each with the part that it plays there.

use super::text::squeeze;

/// A log may repeat an error without end.
const MOST_NAMES: usize = 20;
const LONGEST_NAME: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The resource in which the error is.
    Owner,
    /// What a `dependsOn` entry or a read asks for.
    Target,
    /// What should have been there first.
    Needed,
    /// The entry of this section in which the error is.
    Entry(&'static str),
    /// What a diagnostic of this kind is sure to name.
    Named,
    /// A thing of this kind that does not exist.
    Missing(&'static str),
    /// The value that a parameter may not have.
    Value,
    /// The limit that a parameter's value breaks.
    Bound,
    Function,
    /// A piece of the invalid text.
    Written,
    /// The owner's type.
    Type,
    /// Where the JSON reader stopped.
    Path,
}

/// Any one of the names is enough. They are in lower case and without white space.
pub struct Clue<'a> {
    pub role: Role,
    pub names: Vec<&'a str>,
}

/// The words before and after a quoted name. Of two that fit at one place, the first counts.
const QUOTED: [(&str, &str, Role); 39] = [
    ("The template resource", "", Role::Owner),
    ("expressions for resource", "", Role::Owner),
    ("detected on resource:", "", Role::Owner),
    ("nested deployment", "", Role::Owner),
    ("must be specified for", "", Role::Owner),
    ("provided deployment name", "", Role::Owner),
    ("The resource", "at line", Role::Owner),
    ("The resource", "is not defined", Role::Target),
    ("template reference", "", Role::Target),
    ("resource identifier", "", Role::Target),
    ("reference to", "", Role::Target),
    ("The resource", "under resource group", Role::Needed),
    ("parent resource", "", Role::Needed),
    ("Resource group", "could not be found", Role::Needed),
    ("template parameter", "is not found", Role::Missing("parameter")),
    ("template variable", "is not found", Role::Missing("variable")),
    ("template parameter", "", Role::Entry("parameters")),
    ("template variable", "", Role::Entry("variables")),
    ("template output", "", Role::Entry("outputs")),
    ("The", "symbol", Role::Named),
    ("expression property", "doesn't exist", Role::Missing("member")),
    ("The value", "is not part of", Role::Value),
    ("than or equal to", "", Role::Bound),
    ("deployment metadata", "", Role::Function),
    ("template language version", "is not recognized", Role::Written),
    ("provided property at", "", Role::Path),
    ("not find member", "", Role::Missing("member")),
    ("Required property", "", Role::Named),
    ("Subnet", "is not valid", Role::Named),
    ("function", "", Role::Function),
    ("has api-version", "", Role::Written),
    ("copy mode", "", Role::Written),
    ("copy count of:", "", Role::Written),
    ("copy name", "", Role::Written),
    ("Template schema", "", Role::Written),
    ("array index", "", Role::Written),
    ("' for type", "at line", Role::Type),
    ("' of type", "at line", Role::Type),
    ("Path", ", line", Role::Path),
];

/// The same for quoted lists.
const LISTS: [(&str, Role); 3] = [
    ("template parameters", Role::Named),
    ("parameters defined in the template:", Role::Named),
    ("template outputs:", Role::Entry("outputs")),
];

/// The same for what has no quotes, or may hold some.
const ENCLOSED: [(&str, &str, Role); 6] = [
    ("Resource /subscriptions", "referenced by resource", Role::Needed),
    ("referenced by resource /subscriptions", "was not found", Role::Owner),
    ("The language expression '", "' is not valid", Role::Written),
    ("parse language expression '", "': expected", Role::Written),
    ("result of language expression '", "' is type", Role::Written),
    ("converting value \"", "\" to type", Role::Written),
];

/// `statement` is squeezed.
pub fn clues_in(statement: &str) -> Vec<Clue<'_>> {
    let (mut clues, mut taken) = (Vec::new(), Vec::new());
    for (before, after, role) in QUOTED {
        let after = squeeze(after);
        let fits = |(name, rest): &(&str, &str)| rest.starts_with(&after) && !taken.contains(&name.as_ptr());
        let names: Vec<&str> = quotes_after(statement, before).filter(fits).map(|(name, _)| name).collect();
        taken.extend(names.iter().map(|name| name.as_ptr()));
        clues.push(Clue { role, names });
    }
    for (before, role) in LISTS {
        let names = quotes_after(statement, before).flat_map(|(list, _)| list.split(',')).collect();
        clues.push(Clue { role, names });
    }
    for (before, after, role) in ENCLOSED {
        let after = squeeze(after);
        let names = rests_after(statement, &squeeze(before)).filter_map(|rest| Some(rest.split_once(&after)?.0));
        // A position may stand between an expression and the words after it.
        let names = names.take(1).filter_map(|name| name.split("'atposition'").next());
        clues.push(Clue { role, names: names.collect() });
    }
    clues.iter_mut().for_each(|clue| clue.names.retain(|name| !name.is_empty()));
    clues.retain(|clue| !clue.names.is_empty());
    clues
}

fn rests_after<'a>(statement: &'a str, words: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let starts: Vec<usize> = statement.match_indices(words).take(MOST_NAMES).map(|(at, _)| at + words.len()).collect();
    let end_from = move |start: usize| {
        let longest = start + LONGEST_NAME;
        (longest..statement.len()).find(|&end| statement.is_char_boundary(end)).unwrap_or(statement.len())
    };
    starts.into_iter().map(move |start| &statement[start..end_from(start)])
}

/// Each with what follows it. A name that is an expression may have quotes of its own.
fn quotes_after<'a>(statement: &'a str, words: &str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    rests_after(statement, &(squeeze(words) + "'")).filter_map(|rest| {
        let end = if rest.starts_with('[') { rest.find("]'")? + 1 } else { rest.find('\'')? };
        Some((&rest[..end], &rest[end + 1..]))
    })
}
