//! Versions and constraints on them, as Terraform reads both.

use std::fmt;

use crate::syntax::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    /// With the number of parts that were written. A suffix such as `-beta1` is dropped.
    fn parse_parts(text: &str) -> Option<(Version, usize)> {
        let numbers = text.trim_ascii().trim_start_matches('v').split(['-', '+']).next()?.split('.');
        let parts: Vec<u32> = numbers.map(|number| number.parse::<u16>().ok().map(u32::from)).collect::<Option<_>>()?;
        let part = |index: usize| parts.get(index).copied().unwrap_or(0);
        (parts.len() <= 3).then(|| (Version(part(0), part(1), part(2)), parts.len()))
    }

    pub fn parse(text: &str) -> Option<Version> {
        Version::parse_parts(text).map(|(version, _)| version)
    }

    /// `1.20`, as people speak of it.
    pub fn short(self) -> String {
        format!("{}.{}", self.0, self.1)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// Conditions that must all hold.
pub struct Constraint(Vec<(&'static str, Version)>);

impl Constraint {
    pub fn parse(text: &str, dialect: Dialect) -> Option<Constraint> {
        let mut conditions = Vec::new();
        for part in text.split(',').map(str::trim_ascii).filter(|part| !part.is_empty()) {
            let operator =
                ["~>", ">=", "<=", "!=", ">", "<", "=", ""].into_iter().find(|operator| part.starts_with(operator))?;
            let (version @ Version(major, minor, _), parts) = Version::parse_parts(&part[operator.len()..])?;
            match (operator, parts) {
                ("~>", 1) if dialect == Dialect::Old => conditions.push((">=", version)),
                ("~>", 3) => conditions.extend([(">=", version), ("<", Version(major, minor + 1, 0))]),
                ("~>", _) => conditions.extend([(">=", version), ("<", Version(major + 1, 0, 0))]),
                _ => conditions.push((operator, version)),
            }
        }
        Some(Constraint(conditions))
    }

    pub fn admits(&self, version: Version) -> bool {
        self.0.iter().all(|&(operator, bound)| match operator {
            ">=" => version >= bound,
            "<=" => version <= bound,
            ">" => version > bound,
            "<" => version < bound,
            "!=" => version != bound,
            _ => version == bound,
        })
    }

    /// The lowest version that each of its conditions admits, where there is one. Its author has seen these.
    pub fn named(&self) -> impl Iterator<Item = Version> {
        self.0.iter().filter_map(|&(operator, version @ Version(major, minor, patch))| match operator {
            "<" | "!=" | "<=" => None,
            ">" => Some(Version(major, minor, patch + 1)),
            _ => Some(version),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_admit_what_terraform_does() {
        let admitted = |text: &str, dialect| {
            let constraint = Constraint::parse(text, dialect).unwrap();
            [Version(1, 19, 0), Version(1, 20, 0), Version(1, 20, 1), Version(2, 0, 0)]
                .map(|version| u8::from(constraint.admits(version)))
        };
        assert_eq!(admitted("1.20", Dialect::Hcl2), [0, 1, 0, 0]);
        assert_eq!(admitted("~> 1.19", Dialect::Hcl2), [1, 1, 1, 0]);
        assert_eq!(admitted("~>1.19.0", Dialect::Hcl2), [1, 0, 0, 0]);
        assert_eq!(admitted("~> 1", Dialect::Hcl2), [1, 1, 1, 0]);
        assert_eq!(admitted("~> 1", Dialect::Old), [1, 1, 1, 1]);
        assert_eq!(admitted(">= 1.19, != 1.20.0, < 2", Dialect::Hcl2), [1, 0, 1, 0]);
        assert!(Constraint::parse("latest", Dialect::Hcl2).is_none());
    }
}
