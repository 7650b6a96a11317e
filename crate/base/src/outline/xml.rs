//! XML's elements, attributes and comments as entries. A file that is not well-formed has none.

use roxmltree::Node;

use super::Entry;
use crate::source::Span;
use crate::syntax::xml::Xml;

pub fn entries(file: &Span) -> Vec<Entry> {
    let xml = Xml::new(&file.trimmed());
    xml.parse().map_or(Vec::new(), |document| children(&xml, document.root_element()))
}

fn children(xml: &Xml, parent: Node) -> Vec<Entry> {
    let attributes =
        parent.attributes().map(|attribute| entry(xml.span(attribute.range()), attribute.name(), Vec::new()));
    let nodes = parent.children().filter(|node| !node.is_text());
    let nodes = nodes.map(|node| entry(xml.span(node.range()), node.tag_name().name(), children(xml, node)));
    attributes.chain(nodes).collect()
}

fn entry(span: Span, name: &str, children: Vec<Entry>) -> Entry {
    Entry {
        gap_start: span.whole_file().text()[..span.range().start].trim_end().len(),
        key: String::new(),
        name: name.to_owned(),
        value: span.clone(),
        span,
        children,
        comma_before: None,
        is_first_in_brackets: false,
    }
}
