//! XML files, and fragments of them that have no single root.

mod errors;
mod salvage;

use std::ops::Range;

use roxmltree::Document;

use crate::diagnostic::Diagnostic;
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

    /// The place in the file of a range in the parsed document.
    pub fn span(&self, range: Range<usize>) -> Span {
        self.content.slice(range.start.saturating_sub(OPEN.len())..range.end.saturating_sub(OPEN.len()))
    }

    /// Has the next parse read `name` in place of another name of its length.
    pub fn overwrite(&mut self, at: usize, name: &str) {
        self.wrapped.replace_range(at..at + name.len(), name);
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
