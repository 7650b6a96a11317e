//! Why a parameter or a variable is not found, which is most often a matter of scope.

use base::diagnostic::Fix;
use base::syntax::{Node, edits};
use base::wording::{Quoted, closest, listed, quoted};

use super::provenance::symbol_reads;
use super::{Section, Site};
use crate::codes;
use crate::expression::literal;
use crate::functions::Fault;

impl Site<'_> {
    #[cold]
    pub fn missing_symbol(&self, section: Section, name: &str) -> Fault {
        let (evaluator, other) = (self.evaluator, section.other());
        let fault =
            Fault::new(codes::UNKNOWN_NAME, format!("there is no {section} {}", quoted(name))).at(0).for_this_value();
        if evaluator.faults.is_full() {
            return fault;
        }
        if let Some(properties) = self.nested_declaring(section, name) {
            let advice = "the nested template declares it, but unless its scope is `inner`, its expressions read those of the parent";
            return fault.advising(advice).with_fix(to_inner_scope(properties));
        }
        if evaluator.symbol_names(other).any(|known| known.eq_ignore_ascii_case(name)) {
            let fix = self.rewrite(&format!("Read the {other}"), &format!("{}({})", other.key(), literal(name)));
            return fault.advising(format!("this is a {other}")).with_fix(fix);
        }
        let declared = listed(evaluator.symbol_names(section).map(Quoted));
        let present = if declared.is_empty() { String::new() } else { format!(", which has {declared}") };
        let advice = match evaluator.request.callers.is_empty() {
            true => format!("declare it under `{}`{present}", section.key()),
            false => format!(
                "a nested template sees only its own `{}`{present}; pass what it needs as a parameter",
                section.key()
            ),
        };
        fault.advising(advice).suggesting(closest(name, evaluator.symbol_names(section)))
    }

    /// The `properties` of the nested deployment around this call whose template declares the name.
    fn nested_declaring(&self, section: Section, name: &str) -> Option<&Node> {
        let around =
            self.evaluator.template.resources.iter().find(|each| each.node.span.contains(&self.frame.node.span))?;
        let properties = around.node.get("properties")?;
        let template = properties.get("template").filter(|template| template.span.contains(&self.frame.node.span))?;
        template.get(section.key())?.member(name).map(|_| properties)
    }
}

/// Only if the nested template needs nothing of its parent.
fn to_inner_scope(properties: &Node) -> Option<Fix> {
    let template = properties.get("template")?;
    let declared = |section: Section, name: &str| template.get(section.key()).and_then(|all| all.member(name));
    let is_given = |name: &str| properties.get("parameters").is_some_and(|all| all.get(name).is_some());
    let parameters = template.get("parameters").map_or(&[][..], Node::members);
    let text = template.span.text().to_ascii_lowercase();
    let stands_alone = symbol_reads(&template.span).all(|read| declared(read.section, read.name).is_some())
        && parameters.iter().all(|each| is_given(&each.key) || each.value.get("defaultValue").is_some())
        && (!text.contains("copyindex") || text.contains("\"copy\""))
        && !text.contains("reference(");
    let edits = edits::add_member(properties, "expressionEvaluationOptions", "{ \"scope\": \"inner\" }")?;
    stands_alone.then(|| Fix::new("Give the nested template inner scope", edits))
}
