//! Turns declarations into resources: loops, conditions, children, names, ids and all that validation evaluates.

use std::rc::Rc;

use super::evaluate::{Binding, Evaluator, Frame, Loops, Read, unknown_index};
use super::faults::{Doubt, Stage};
use super::model::{Loop, LoopMember, Resource, is_deployment_type};
use super::resource_id::ResourceId;
use super::template::{self, Declaration, MOST_RESOURCES, structure};
use super::{api_version, codes, nested, shape};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::Node;
use crate::value::{Hole, Kind, Piece, Text, Value};
use crate::wording::{counted, quoted};

/// The budget's charge for one resource, which bounds loops of modules of loops.
const RESOURCE_COST: usize = 8192;
const TEXT_MEMBERS: [&str; 4] = ["apiVersion", "location", "kind", "managedBy"];
const TREE_MEMBERS: [&str; 9] =
    ["tags", "sku", "plan", "zones", "identity", "extendedLocation", "scale", "placement", "managedByExtended"];

pub struct Expansion {
    /// Azure's listing, and after it one skipped stand-in for each loop of no members.
    pub resources: Vec<Resource>,
    pub listed: usize,
    /// For each resource, in the same order.
    pub mentions: Vec<Mentions>,
}

/// The texts by which a resource names others.
#[derive(Default)]
pub struct Mentions {
    pub depends_on: Vec<(Span, Text)>,
    pub reads: Vec<Read>,
}

/// Runs `work` in the frame of a resource's own expressions.
pub fn within<T>(resource: &Resource, stage: Stage, work: impl FnOnce(Frame) -> T) -> T {
    let frame = Frame { doubt: &resource.doubt, resource: Some(&resource.id), ..Frame::new(&resource.node, stage) };
    in_loop(resource.member.as_ref(), frame, work)
}

fn in_loop<T>(member: Option<&LoopMember>, frame: Frame, work: impl FnOnce(Frame) -> T) -> T {
    let Some(member) = member else { return work(frame) };
    let named = Binding { name: member.of.name.as_str().unwrap_or_default(), value: &member.index, outer: None };
    work(Frame { loops: Some(&Binding { name: "", value: &member.index, outer: Some(&named) }), ..frame })
}

pub fn expand(evaluator: &Evaluator) -> Expansion {
    let mut expander = Expander { evaluator, resources: Vec::new(), mentions: Vec::new() };
    let declarations = evaluator.template.resources.iter().filter(|declaration| declaration.node.is_object());
    let (looped, plain): (Vec<_>, Vec<_>) =
        declarations.partition(|declaration| declaration.node.get("copy").is_some_and(Node::is_object));
    for declaration in plain {
        expander.add(&declaration.node, declaration.symbol.as_deref().map(Text::from), None, None);
    }
    let empty: Vec<Resource> = looped.into_iter().filter_map(|declaration| expander.add_loop(declaration)).collect();
    let Expander { mut resources, mut mentions, .. } = expander;
    if let Some(first_extra) = resources.get(MOST_RESOURCES) {
        let message =
            format!("the template makes more than {MOST_RESOURCES} resources, which is all that Azure allows");
        let fault = Diagnostic::error(codes::TEMPLATE_LIMIT, message)
            .with_label(first_extra.name_span(), "this is the first too many");
        evaluator.faults.add(Stage::Loops, fault.with_note("Members of loops count, and so do resources whose condition is false. Those in a nested deployment do not."));
    }
    let listed = resources.len();
    resources.extend(empty);
    mentions.resize_with(resources.len(), Mentions::default);
    Expansion { resources, listed, mentions }
}

struct Expander<'a> {
    evaluator: &'a Evaluator<'a>,
    resources: Vec<Resource>,
    mentions: Vec<Mentions>,
}

impl Expander<'_> {
    /// Gives the stand-in if the loop has no members.
    fn add_loop(&mut self, declaration: &Declaration) -> Option<Resource> {
        let of = Rc::new(self.read_loop(declaration)?);
        let indexes = match of.count {
            Value::Int(count) => (0..count).map(Value::Int).collect(),
            _ => vec![unknown_index(&of.count)],
        };
        for index in &indexes {
            let symbol = declaration.symbol.as_deref().map(|symbol| {
                let number = if let Value::Unknown(hole) = index {
                    hole.clone().into()
                } else {
                    Text::from(index.to_string().as_str())
                };
                Text::join([&symbol.into(), &"[".into(), &number, &"]".into()], "")
            });
            self.add(&declaration.node, symbol, Some(LoopMember { of: of.clone(), index: index.clone() }), None);
        }
        let resource_type = declaration.node.get("type").and_then(Node::as_str).unwrap_or_default();
        let place = ResourceId::of_scope(&self.evaluator.request.scope);
        indexes.is_empty().then(|| Resource {
            condition: Some(false),
            member: Some(LoopMember { of: of.clone(), index: Value::Int(0) }),
            ..blank(&declaration.node, place, resource_type.to_owned(), of.name.clone())
        })
    }

    fn read_loop(&self, declaration: &Declaration) -> Option<Loop> {
        let copy = declaration.node.get("copy")?;
        let (evaluator, frame) = (self.evaluator, Frame::new(copy, Stage::Loops));
        let member = |key: &str, kind: Kind| evaluator.typed(copy.get(key)?, kind, &format!("a loop's `{key}`"), frame);
        // A count that has failed is treated as unknown, so that the resource is still drawn.
        let count = copy.get("count").and_then(|count| evaluator.count(count, frame));
        let count = count.unwrap_or_else(|| Hole::new("count", Some(Kind::Int), &copy.span).into());
        let mode = member("mode", Kind::String).and_then(|mode| mode.as_text()).unwrap_or_else(|| "parallel".into());
        let batch_size = member("batchSize", Kind::Int);
        let report = |message: &str, key: &str, label: &str| {
            evaluator.report(structure(message, &copy.get(key).unwrap_or(copy).opening(), label), frame)
        };
        match batch_size {
            _ if mode.is_known() && !mode.is("serial") && !mode.is("parallel") => {
                report("a loop's `mode` is `serial` or `parallel`", "mode", "this is neither")
            }
            Some(_) if mode.is("parallel") => report(
                "only a serial loop has a `batchSize`",
                "batchSize",
                "remove this, or set `\"mode\": \"serial\"`",
            ),
            Some(Value::Int(..0)) => report("a loop's `batchSize` cannot be negative", "batchSize", "this is"),
            _ => {}
        }
        let batch_size = batch_size.map_or(Some(1), |size| size.as_int()).filter(|&size| size > 0 && mode.is("serial"));
        Some(Loop {
            name: member("name", Kind::String).and_then(|name| name.as_text()).unwrap_or_default(),
            symbol: declaration.symbol.clone(),
            count,
            batch_size: batch_size.map(|size| size.min(MOST_RESOURCES as i64) as usize),
            span: copy.get("mode").unwrap_or(copy).opening(),
        })
    }

    fn add(&mut self, node: &Node, symbol: Option<Text>, member: Option<LoopMember>, written_in: Option<usize>) {
        let evaluator = self.evaluator;
        if self.resources.len() > MOST_RESOURCES || evaluator.session.budget.spend(RESOURCE_COST, &node.span).is_err() {
            return;
        }
        let doubt = member
            .as_ref()
            .filter(|member| !member.index.is_known())
            .map_or(Doubt::NONE, |member| Doubt::count(&member.of.count));
        let stage = if member.is_some() { Stage::LoopResources } else { Stage::Resources };
        let frame = Frame { doubt: &doubt, ..Frame::new(node, stage) };
        let resource = in_loop(member.as_ref(), frame, |frame| self.identify(node, symbol.as_ref(), written_in, frame));
        let mut resource = Resource { symbol, member, written_in, ..resource };

        // Validation checks a resource whatever its condition is, so until here only the loop's doubt counts.
        let condition_doubt = std::mem::replace(&mut resource.doubt, doubt);
        let (body, mentions) =
            within(&resource, stage, |frame| (self.body(&resource, frame), self.mentions(&resource, frame)));
        resource.doubt = resource.doubt.or(&condition_doubt);
        resource.body = body;
        let (index, member) = (self.resources.len(), resource.member.clone());
        self.resources.push(resource);
        self.mentions.push(mentions);
        for child in node.get("resources").map_or(&[][..], Node::items).iter().filter(|child| child.is_object()) {
            self.add(child, None, member.clone(), Some(index));
        }
    }

    /// Its type, name, id and condition.
    fn identify(&self, node: &Node, symbol: Option<&Text>, written_in: Option<usize>, frame: Frame) -> Resource {
        let evaluator = self.evaluator;
        let condition = node
            .get("condition")
            .map_or(Some(true.into()), |condition| evaluator.typed(condition, Kind::Bool, "a `condition`", frame));
        let condition = condition.unwrap_or_else(|| Hole::new("its condition", None, ()).into());
        let is_doubtful =
            template::is_existing(node) && condition.as_bool() != Some(true) && !evaluator.session.context.is_strict;
        let doubt = if is_doubtful { Doubt::skipped_existing() } else { frame.doubt.clone() };
        let frame = Frame { doubt: &doubt, ..frame };
        let text = |key: &str| {
            let value = evaluator.typed(node.get(key)?, Kind::String, &format!("a resource's `{key}`"), frame)?;
            evaluator.session.budget.spend(16 * value.measure().weight, &node.span).ok().and(value.as_text())
        };
        let mut resource_type =
            node.get("type").and_then(Node::as_str).unwrap_or_default().trim_matches('/').to_owned();
        let is_extensible = template::is_extensible(node);
        let name = if is_extensible { symbol.cloned() } else { text("name") };
        let stand_in = || Text::from(Hole::new("name", None, (&node.span, self.resources.len())));
        let mut names = name.clone().unwrap_or_else(stand_in).segments();
        let mut place = ResourceId::of_scope(&evaluator.request.scope);

        // A type without a namespace continues that of the resource around it, and so does the name.
        let is_relative = !resource_type.split('/').next().unwrap_or_default().contains('.');
        if let Some(parent) = written_in.filter(|_| is_relative).map(|parent| &self.resources[parent]) {
            resource_type = format!("{}/{resource_type}", parent.resource_type);
            names.splice(0..0, parent.name.segments());
            place = parent.id.clone();
        }
        let full_name = Text::join(&names, "/");
        let (scope, group, subscription) = (text("scope"), text("resourceGroup"), text("subscriptionId"));
        let [scope, group, subscription] =
            [scope, group, subscription].map(|text| text.filter(|text| !text.is_empty()));
        let is_deployment = is_deployment_type(&resource_type);
        let target =
            nested::target(&evaluator.request.scope, scope.as_ref().filter(|_| is_deployment), group, subscription);
        match (&target, &scope) {
            (Some(target), _) => place = ResourceId::of_scope(target),
            (None, Some(scope)) => place = place.extended(scope),
            (None, None) => {}
        }

        let wanted = resource_type.split('/').filter(|segment| !segment.is_empty()).count().saturating_sub(1);
        if name.is_some() && !is_extensible && wanted > 0 {
            self.check_segments(node, &resource_type, &full_name, wanted, frame);
        }
        let id = place.sibling(&resource_type, &fitted(names, wanted));
        Resource {
            condition: condition.as_bool(),
            doubt: if condition.is_known() { Doubt::NONE } else { Doubt::condition(&condition) },
            is_existing: template::is_existing(node),
            target: is_deployment.then(|| target.unwrap_or_else(|| evaluator.request.scope.clone())),
            ..blank(node, id, resource_type, full_name)
        }
    }

    fn check_segments(&self, node: &Node, resource_type: &str, name: &Text, wanted: usize, frame: Frame) {
        let segments = name.segments();
        let Some(written) = node.get("name").filter(|_| segments.len() != wanted) else { return };
        let frame = Frame {
            stage: if frame.loops.is_some() {
                Stage::LoopNames
            } else {
                Stage::Names { resource: self.resources.len() }
            },
            ..frame
        };
        if name.is_empty() {
            let stage = if written.as_str() == Some("") { Stage::Structure } else { Stage::LoopNames };
            return self.evaluator.report(
                structure(
                    "a resource's `name` is empty",
                    &written.span,
                    "this gives no text; does it read a parameter whose default is empty?",
                ),
                Frame { stage, ..frame },
            );
        }
        let message =
            format!("{} has {}, but its type needs {wanted}", quoted(name), counted(segments.len(), "name segment"));
        let example = resource_type
            .split('/')
            .skip(1)
            .map(|segment| format!("<{}>", super::noun(segment)))
            .collect::<Vec<_>>()
            .join("/");
        // A hole may hold slashes, or be empty and so drop its segment.
        let is_sure = name.is_known() || segments.iter().filter(|segment| segment.has_known_part()).count() > wanted;
        let fault = match is_sure {
            true => Diagnostic::error(codes::SEGMENT_COUNT, message),
            false => Diagnostic::note(codes::SEGMENT_COUNT, message)
                .with_note("This passes only if the unknown parts make up the difference."),
        };
        let fault = fault.with_label(&written.span, format!("this must have the form {}", quoted(example)));
        self.evaluator.report(
            fault.with_label(&node.get("type").unwrap_or(node).span, "each segment after the namespace takes one name"),
            frame,
        );
    }

    /// The members that validation evaluates, even for a resource whose condition is false.
    fn body(&self, resource: &Resource, frame: Frame) -> Vec<(&'static str, Value)> {
        let (evaluator, node) = (self.evaluator, &resource.node);
        let text =
            |key| Some((key, evaluator.typed(node.get(key)?, Kind::String, &format!("a resource's `{key}`"), frame)?));
        let tree = |key| Some((key, evaluator.tree(node.get(key)?, Loops::AreData, frame)));
        let mut body: Vec<_> =
            TEXT_MEMBERS.into_iter().filter_map(text).chain(TREE_MEMBERS.into_iter().filter_map(tree)).collect();
        text("id");
        body.retain(|(_, value)| {
            !matches!(value, Value::Null) && evaluator.session.budget.spend(value.measure().weight, &node.span).is_ok()
        });
        if node.get("apiVersion").is_none() && evaluator.template.root.get("apiProfile").is_some() {
            body.insert(0, ("apiVersion", Hole::new("apiProfile", Some(Kind::String), &resource.resource_type).into()));
        }
        for (key, value) in &body {
            let evaluated = || Node::of_value(value, node.get(key).unwrap_or(node));
            if let Some((_, shape)) = shape::EVALUATED.iter().find(|(own, _)| own == key) {
                shape.check_with(&evaluated(), |fault| evaluator.report(fault, frame));
            } else if *key == "tags" {
                shape::check_tags(&evaluated(), |fault| evaluator.report(fault, frame));
            }
        }
        self.check_placement(resource, &body, frame);
        body
    }

    fn check_placement(&self, resource: &Resource, body: &[(&str, Value)], frame: Frame) {
        let (evaluator, node) = (self.evaluator, &resource.node);
        if let Some(fault) = node.get("scope").and_then(|scope| {
            evaluator.request.require(api_version::RESOURCE_SCOPE, "`scope` on a resource", &scope.span)
        }) {
            evaluator.report(fault, frame);
        }
        if resource.is_deployment() {
            let version = body.iter().find(|(key, _)| *key == "apiVersion").and_then(|(_, version)| version.as_str());
            return nested::validate(resource, version, evaluator, frame);
        }
        for key in ["resourceGroup", "subscriptionId"].into_iter().filter(|_| !resource.is_existing) {
            if let Some(member) = node.get(key).filter(|member| member.as_str() != Some("")) {
                evaluator.report(
                    structure(
                        format!("only a nested deployment can have `{key}`"),
                        &member.span,
                        "put this resource in a nested deployment that has it",
                    ),
                    frame,
                );
            }
        }
    }

    fn mentions(&self, resource: &Resource, frame: Frame) -> Mentions {
        let evaluator = self.evaluator;
        let entries = resource.node.get("dependsOn").map_or(&[][..], Node::items).iter();
        let stage = frame.stage.max(Stage::Names { resource: self.resources.len() });
        let depends_on = depends_on(entries, evaluator, Frame { stage, ..frame });
        let mut reads = Vec::new();
        let frame = Frame { stage: Stage::Reads, ..frame };
        match resource.node.get("properties") {
            Some(properties) if resource.is_deployment() => {
                nested::find_reads(resource, properties, evaluator, frame, &mut reads)
            }
            Some(properties) => evaluator.find_reads(properties, Loops::Expand, frame, &mut reads),
            None => {}
        }
        Mentions { depends_on, reads }
    }
}

pub fn depends_on<'n>(
    entries: impl Iterator<Item = &'n Node>,
    evaluator: &Evaluator,
    frame: Frame,
) -> Vec<(Span, Text)> {
    let evaluate = |entry: &Node| {
        let value = evaluator.typed(entry, Kind::String, "a `dependsOn` entry", frame)?;
        evaluator.session.budget.spend(16 * value.measure().weight, &entry.span).ok()?;
        if value.as_str() == Some("") {
            evaluator.report(structure("a `dependsOn` entry is empty", &entry.span, "this gives no text"), frame);
            return None;
        }
        Some((entry.span.clone(), value.as_text()?))
    };
    entries
        .filter(|entry| entry.leaf().is_some_and(|value| !matches!(value, Value::Null) && value.as_str() != Some("")))
        .filter_map(evaluate)
        .collect()
}

/// Exactly `wanted` segments, so that a resource with a faulty or partly unknown name still has an id.
fn fitted(mut names: Vec<Text>, wanted: usize) -> Vec<Text> {
    let missing = wanted.saturating_sub(names.len());
    if missing == 0 {
        return names;
    }
    match names.iter().position(|name| matches!(name.pieces(), [Piece::Hole(_)])) {
        Some(at) => {
            let parts = Value::from(Hole::call("split", &[names[at].clone().into(), "/".into()], Some(Kind::Array)));
            names.splice(at..=at, (0..=missing).map(|index| Hole::member(&parts, &index.into()).into()));
        }
        None => drop(names.splice(0..0, (0..missing).map(|index| Hole::new("parent", None, index).into()))),
    }
    names
}

fn blank(node: &Node, id: ResourceId, resource_type: String, name: Text) -> Resource {
    Resource {
        node: node.clone(),
        symbol: None,
        id,
        resource_type,
        name,
        condition: None,
        doubt: Doubt::NONE,
        is_existing: false,
        member: None,
        written_in: None,
        target: None,
        edges: Vec::new(),
        body: Vec::new(),
        nested: None,
    }
}
