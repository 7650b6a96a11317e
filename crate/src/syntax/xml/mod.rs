//! XML files, and fragments of them that have no single root.

mod salvage;

use std::ops::Range;

use roxmltree::{Document, Error};

use crate::diagnostic::{Diagnostic, Fix};
use crate::source::Span;
use crate::{codes, limits};

/// Gives fragments a root, and the prefixes that their real root would have declared.
const OPEN: &str = r#"<_ xmlns:xsi="xsi" xmlns:xsd="xsd">"#;
const CLOSE: &str = "</_>";

pub struct Xml {
    content: Span,
    wrapped: String,
    has_lost_parameter: bool,
}

impl Xml {
    pub fn new(span: &Span) -> Xml {
        let declaration =
            span.text().strip_prefix("<?xml").and_then(|rest| rest.find("?>")).map_or(0, |length| length + 7);
        let content = span.slice(declaration..usize::MAX);
        Xml { wrapped: format!("{OPEN}{}{CLOSE}", content.text()), content, has_lost_parameter: false }
    }

    pub fn parse(&self) -> Result<Document<'_>, Box<Diagnostic>> {
        self.check_limits()?;
        Document::parse(&self.wrapped).map_err(|error| Box::new(self.explain(&error)))
    }

    fn refuse_dtd(&self, dtd: Range<usize>) -> Diagnostic {
        let whole = self.span(dtd);
        Diagnostic::error(codes::XML_SYNTAX, "a manifest may not have a DTD")
            .with_label(&whole.slice(0.."<!DOCTYPE".len()), "this is not read, and its entities are not expanded")
            .with_fixes([Fix::replace("Remove the DTD", &whole, "")])
    }

    /// The place in the file of a range in the parsed document.
    pub fn span(&self, range: Range<usize>) -> Span {
        self.content.slice(range.start.saturating_sub(OPEN.len())..range.end.saturating_sub(OPEN.len()))
    }

    /// Readers of the tree recurse into elements, and the parser compares each attribute with all before it.
    fn check_limits(&self) -> Result<(), Box<Diagnostic>> {
        let text = &self.wrapped[OPEN.len()..self.wrapped.len() - CLOSE.len()];
        let (mut depth, mut at) = (0usize, 0);
        while let Some(start) = text[at..].find('<').map(|offset| at + offset) {
            let rest = &text[start + 1..];
            let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")]
                .into_iter()
                .find(|(opener, _)| rest.starts_with(opener));
            if let Some((opener, closer)) = skipped {
                // In `<!-->` the dashes that open the comment do not close it too.
                let inside = start + 1 + opener.len();
                at = text[inside..].find(closer).map_or(text.len(), |length| inside + length);
                continue;
            }
            let (mut quote, mut attributes) = (None, 0);
            let ends_tag = |character: char| {
                match (quote, character) {
                    (None, '"' | '\'') => (quote, attributes) = (Some(character), attributes + 1),
                    (Some(open), _) if open == character => quote = None,
                    _ => {}
                }
                character == '<' || (character == '>' && quote.is_none())
            };
            let tag = &rest[..rest.find(ends_tag).unwrap_or(rest.len())];
            depth =
                if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!tag.ends_with('/')) };
            if depth > limits::NESTING || attributes > limits::XML_ATTRIBUTES {
                let message = format!(
                    "XML may nest {} deep and have {} attributes on an element",
                    limits::NESTING,
                    limits::XML_ATTRIBUTES
                );
                return Err(Box::new(
                    Diagnostic::error(codes::INPUT_LIMIT, message)
                        .with_label(&self.content.slice(start..start + 1), "this is past that"),
                ));
            }
            at = start + 1 + tag.len();
        }
        Ok(())
    }

    fn offset_of(&self, error: &Error) -> usize {
        let position = error.pos();
        let line_start: usize = self.wrapped.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
        let column = self.wrapped[line_start..].char_indices().nth(position.col as usize - 1).map_or(0, |(at, _)| at);
        match error {
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => self.wrapped.len(),
            _ => line_start + column,
        }
    }

    fn explain(&self, error: &Error) -> Diagnostic {
        let at = self.offset_of(error);
        if let Some(dtd) = self.dtd_at(at) {
            return self.refuse_dtd(dtd);
        }
        let next = self.wrapped[at..].chars().next().unwrap_or(' ');
        let is_at_end = at >= self.wrapped.len() - CLOSE.len();
        let message = match error {
            Error::UnexpectedCloseTag(open, ..) if is_at_end => format!("the text ends before `<{open}>` is closed"),
            Error::UnexpectedCloseTag(open, found, _) if open == "_" => format!("`</{found}>` closes nothing"),
            Error::UnexpectedCloseTag(open, found, _) => format!("`</{found}>` comes before `<{open}>` is closed"),
            _ if is_at_end => "the text ends in the middle of a tag or a comment".to_owned(),
            _ if matches!(next, '“' | '”' | '‘' | '’') => {
                format!("`{next}` is a curly quote; XML needs a straight `\"`")
            }
            _ if is_false_space(next) => {
                format!("U+{:04X} looks like a space, but XML does not take it for one", next as u32)
            }
            Error::MalformedEntityReference(_) | Error::UnknownEntityReference(..) => {
                "in XML, `&` is written `&amp;`".to_owned()
            }
            Error::UnexpectedDeclaration(_) => {
                "`<?xml …?>` may only stand at the very start; give each manifest a file of its own".to_owned()
            }
            Error::InvalidChar(b'"' | b'\'', b'<', _) => {
                "a value lacks its closing quote, or holds a `<`, which is written `&lt;`".to_owned()
            }
            Error::InvalidName(_) => {
                "a tag's or an attribute's name is missing; in text, `<` is written `&lt;`".to_owned()
            }
            // The parser's own position counts our wrapper too.
            _ => format!("this is not well-formed XML: {}", error.to_string().split(" at ").next().unwrap_or_default()),
        };
        let last = self.content.text().char_indices().next_back().map_or(0, |(at, _)| at);
        let place = if is_at_end { self.content.slice(last..usize::MAX) } else { self.span(at..at + next.len_utf8()) };
        Diagnostic::error(codes::XML_SYNTAX, message)
            .with_label(&place, "reading stops here")
            .with_fixes(if is_false_space(next) { self.plain_spaces() } else { self.escaping(at) })
    }

    /// A web page that gives one false space gives many, so one fix mends them all.
    fn plain_spaces(&self) -> Option<Fix> {
        let text = self.content.text();
        let first = text.find(is_false_space)?;
        let (last, space) = text.rmatch_indices(is_false_space).next()?;
        let part = self.content.slice(first..last + space.len());
        Some(Fix::replace("Write plain spaces throughout", &part, part.text().replace(is_false_space, " ")))
    }

    /// The fix for the operators of a constraint that are typed as they are: `&&` and `<`.
    fn escaping(&self, at: usize) -> Option<Fix> {
        let before = &self.wrapped[..at];
        let start = before.rfind('<').filter(|&bracket| bracket + 1 == at).unwrap_or(at);
        let rest = &self.wrapped[start..];
        let is_before_number = rest.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        let (sign, escaped) = [("&&", "&amp;&amp;"), ("& ", "&amp; "), ("< ", "&lt; "), ("<=", "&lt;=")]
            .into_iter()
            .chain(is_before_number.then_some(("<", "&lt;")))
            .find(|(sign, _)| rest.starts_with(sign))?;
        Some(Fix::replace(format!("Write `{}`", escaped.trim_end()), &self.span(start..start + sign.len()), escaped))
    }
}

fn is_false_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// Where `part` of `text` stands, if `span` spells that text with nothing but entities in between.
pub fn span_within(span: &Span, text: &str, part: Range<usize>) -> Option<Span> {
    let mut offsets = vec![0];
    let mut rest = span.text();
    for character in text.chars() {
        rest = match rest.strip_prefix('&') {
            Some(entity) => entity.split_once(';')?.1,
            None => rest.strip_prefix("\r\n").filter(|_| character == '\n').or(rest.strip_prefix(character))?,
        };
        offsets.extend(std::iter::repeat_n(span.text().len() - rest.len(), character.len_utf8()));
    }
    rest.is_empty().then(|| Some(span.slice(*offsets.get(part.start)?..*offsets.get(part.end)?)))?
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&apos;")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[track_caller]
    fn fails(text: &str, message: &str, place: &str) {
        let error = Xml::new(&Source::open("a", text)).parse().unwrap_err();
        assert!(error.message.contains(message), "{}", error.message);
        assert_eq!(error.labels[0].span.text(), place);
    }

    #[test]
    fn errors_have_a_place_and_a_cause() {
        fails("<?xml version=\"1.0\"?>\n<a>é x && y</a>", "`&amp;`", "&");
        fails("<a>\n<b></b>", "ends before `<a>` is closed", ">");
        fails("<a><b></a>", "before `<b>` is closed", "<");
        fails("<a b=“c”/>", "curly quote", "“");
        fails("<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", "DTD", "<!DOCTYPE");
        fails("<a b=\"c", "middle of a tag", "c");
        fails(&"<a b='/>'>".repeat(100_000), "may nest", "<");
        fails(&("<a><!--></a>-->".repeat(1000) + &"</a>".repeat(1000)), "may nest", "<");
    }

    #[test]
    fn a_part_of_text_is_found_through_its_entities() {
        let span = Source::open("a", "é &amp;&amp; b &lt; 5");
        assert_eq!(span_within(&span, "é && b < 5", 6..9).unwrap().text(), "b &lt;");
        assert_eq!(span_within(&span, "other", 0..1), None);
    }
}
