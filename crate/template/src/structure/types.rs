//! Declared types and constraints, and whether a value meets them.

use base::budget::Budget;
use base::diagnostic::Fix;
use base::limits;
use base::source::Span;
use base::tree::Node;
use base::value::{Kind, Place, Value, same_ignoring_case};
use base::wording::{Quoted, closest, listed, quoted};
use secrets::Securing;
use secrets::names::is_secure_type;

use crate::dotnet::reader;
use crate::structure::Template;

/// In Azure's own spelling and order.
pub const NAMES: [&str; 7] = ["String", "SecureString", "Int", "Bool", "Array", "Object", "SecureObject"];
const KINDS: [Kind; 7] = [Kind::String, Kind::String, Kind::Int, Kind::Bool, Kind::Array, Kind::Object, Kind::Object];
const PART_RULES: [&str; 4] = ["properties", "additionalProperties", "prefixItems", "items"];
const MOST_CHOICES: usize = 4;
const LONGEST_REFERENCE_CHAIN: usize = 64;

/// How a value breaks its type.
pub struct Mismatch {
    /// Follows the value's name: "is 3, but must be at least 5".
    pub complaint: String,
    pub rule: Span,
    /// Whether another value of the same type would have met it.
    pub hangs_on_value: bool,
}

/// A declaration and the definitions that its `$ref`s lead to. Each of them constrains the value.
pub struct Type<'a> {
    template: &'a Template,
    layers: Vec<&'a Node>,
}

/// Azure's own spelling of a type's name.
pub fn spelling(written: &Node) -> Option<&'static str> {
    reader::word(written.leaf()?, &NAMES)
}

/// As a template spells it.
pub fn name_of(kind: Kind) -> Option<String> {
    KINDS.iter().position(|&own| own == kind).map(|at| NAMES[at].to_lowercase())
}

/// A declaration, and then each definition in the template at `root` that its `$ref`s lead to.
pub fn layers<'a>(declaration: &'a Node, root: &'a Node) -> impl Iterator<Item = &'a Node> {
    let follow = move |node: &&'a Node| {
        let mut steps = node.get("$ref")?.as_str()?.strip_prefix("#/")?.split('/');
        steps.try_fold(root, |node, step| {
            node.get(&step.replace("~1", "/").replace("~0", "~"))
                .or_else(|| node.items().get(step.parse::<usize>().ok()?))
        })
    };
    std::iter::successors(Some(declaration), follow).take(LONGEST_REFERENCE_CHAIN)
}

/// Whether a parameter of the template at `root` must be given a value.
pub fn is_required(declaration: &Node, root: &Node) -> bool {
    declaration.get("defaultValue").is_none() && !is_nullable(layers(declaration, root))
}

fn is_nullable<'a>(mut layers: impl Iterator<Item = &'a Node>) -> bool {
    layers.find_map(|layer| layer.get("nullable")).and_then(Node::leaf).and_then(reader::boolean) == Some(true)
}

pub fn is_declared_secure(layer: &Node) -> bool {
    layer.get("type").and_then(|written| spelling(written).or(written.as_str())).is_some_and(is_secure_type)
}

impl<'a> Type<'a> {
    pub(crate) fn of(declaration: &'a Node, template: &'a Template) -> Type<'a> {
        Type { template, layers: layers(declaration, &template.root).collect() }
    }

    fn get(&self, key: &str) -> Option<&'a Node> {
        self.layers.iter().find_map(|layer| layer.get(key))
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        let name = spelling(self.get("type")?)?;
        NAMES.iter().position(|&own| own == name).map(|at| KINDS[at])
    }

    /// The `$ref`, if any, that leads nowhere or in a circle.
    pub(crate) fn broken_reference(&self) -> Option<&'a Node> {
        self.layers.last()?.get("$ref")
    }

    /// With those parts secure whose types are.
    pub(crate) fn secured(&self, value: &Value, securing: &Securing) -> Value {
        if self.layers.iter().copied().any(is_declared_secure) {
            return securing.whole(value);
        }
        let variant = self
            .get("discriminator")
            .and_then(|rule| rule.get("mapping")?.get(value.get(rule.get("propertyName")?.as_str()?)?.as_str()?));
        let mut shapes = self.layers.clone();
        shapes.extend(variant.into_iter().flat_map(|variant| layers(variant, &self.template.root)));
        let get = |key: &'static str| shapes.iter().filter_map(move |shape| shape.get(key));
        if !value.is_collection() || PART_RULES.iter().all(|key| get(key).next().is_none()) {
            return value.clone();
        }
        value.map_members(&mut |place, member| {
            let rule = match place {
                Place::Key(key) => {
                    get("properties").find_map(|all| all.get(key)).or(get("additionalProperties").next())
                }
                Place::Index(at) => get("prefixItems").find_map(|all| all.items().get(at)).or(get("items").next()),
            };
            let rule = rule.filter(|_| securing.budget.spend(32 * shapes.len(), securing.place).is_ok());
            rule.map_or_else(|| member.clone(), |rule| Type::of(rule, self.template).secured(member, securing))
        })
    }

    pub(crate) fn is_nullable(&self) -> bool {
        is_nullable(self.layers.iter().copied())
    }

    /// An unknown value, with what this type tells about it.
    pub(crate) fn narrow(&self, value: Value) -> Value {
        match (&value, self.kind()) {
            (Value::Unknown(hole), Some(kind)) if hole.kind.is_none() && !self.is_nullable() => {
                hole.of_kind(kind).into()
            }
            _ => value,
        }
    }

    /// Unknown parts of the value pass.
    pub(crate) fn check(&self, value: &Value, budget: &Budget) -> Result<(), Mismatch> {
        self.check_at(value, &Visit { path: String::new(), depth: 0, budget })
    }

    /// Edits that make the literal at `node`, which is `value`, fit: without its quotes, or as an allowed value.
    pub(crate) fn corrections(&self, value: &Value, node: &Node, budget: &Budget) -> Vec<Fix> {
        if value.has_secret() || !node.is_literal(value) {
            return Vec::new();
        }
        let requoted = match value {
            Value::String(text) => {
                text.parse::<i64>().map(Value::from).or(text.to_lowercase().parse::<bool>().map(Value::from)).ok()
            }
            other => Some(other.to_string().into()),
        };
        let allowed: Vec<Value> =
            self.get("allowedValues").map_or(&[][..], Node::items).iter().map(Node::to_value).collect();
        let meant =
            value.as_str().and_then(|text| closest(text, allowed.iter().filter_map(Value::as_str))).map(Value::from);
        let fits = |candidate: &Value| candidate.measure().depth == 0 && self.check(candidate, budget).is_ok();
        let likeliest = requoted.into_iter().chain(meant).find(fits);
        let fix = |choice: Value| {
            let text = choice.as_str().map_or(choice.to_string(), |text| format!("\"{text}\""));
            Fix::writing(format!("Change it to {}", quoted(&text)), &node.span, choice)
        };
        likeliest.map_or(allowed, |only| vec![only]).into_iter().take(MOST_CHOICES).filter(fits).map(fix).collect()
    }

    fn check_at(&self, value: &Value, visit: &Visit) -> Result<(), Mismatch> {
        let work = 256 * self.layers.len() + visit.path.len();
        if visit.depth > limits::NESTING || visit.budget.spend(work, &self.layers[0].span).is_err() {
            return Ok(());
        }
        match (value.kind(), self.kind(), self.get("type")) {
            (Some(Kind::Null), ..) if self.is_nullable() => return Ok(()),
            (Some(actual), Some(wanted), Some(rule)) if actual != wanted => {
                let mismatch = visit.mismatch(rule, format!("is {actual}, but must be {wanted}"));
                return Err(Mismatch { hangs_on_value: false, ..mismatch });
            }
            (_, Some(Kind::Int), Some(rule)) if matches!(value, Value::BigInt(_)) => {
                return Err(visit.mismatch(rule, "does not fit in 64 bits".to_owned()));
            }
            _ => {}
        }
        self.layers.iter().try_for_each(|layer| {
            self.check_bounds(layer, value, visit)?;
            match value {
                Value::Array(items) => self.check_items(layer, items, visit),
                Value::Object(object) if object.rest().is_none() => self.check_members(layer, value, visit),
                _ => Ok(()),
            }
        })
    }

    fn check_bounds(&self, layer: &Node, value: &Value, visit: &Visit) -> Result<(), Mismatch> {
        let (keys, size, measure) = match value {
            Value::Int(number, _) => (["minValue", "maxValue"], Some(*number), "is"),
            Value::String(text) => {
                (["minLength", "maxLength"], Some(crate::dotnet::strings::length(text) as i64), "has length")
            }
            Value::Array(items) => (["minLength", "maxLength"], Some(items.len() as i64), "has length"),
            _ => (["", ""], None, ""),
        };
        for (key, wrong_side, word) in
            [(keys[0], std::cmp::Ordering::Less, "least"), (keys[1], std::cmp::Ordering::Greater, "most")]
        {
            if let Some((size, rule)) = size.zip(layer.get(key))
                && let Some(bound) = rule.leaf().and_then(reader::integer)
                && size.cmp(&bound) == wrong_side
            {
                let size = Value::from(size).as_secure_as(if value.is_collection() { &Value::Null } else { value });
                return Err(visit.mismatch(rule, format!("{measure} {size}, but it must be at {word} {bound}")));
            }
        }
        let Some(rule) = layer.get("allowedValues").filter(|rule| !rule.items().is_empty()) else { return Ok(()) };
        let allowed: Vec<Value> = rule.items().iter().map(Node::to_value).collect();
        let is_allowed = |value: &Value| {
            visit.budget.spend(rule.span.range().len(), &rule.span).is_err()
                || allowed.iter().any(|one| one.equals(value) != Some(false))
        };
        let has_allowed_items = || matches!(value, Value::Array(items) if items.iter().all(is_allowed));
        if is_allowed(value) || !value.is_known() || has_allowed_items() {
            return Ok(());
        }
        let differs_in_case =
            |one: &Value| one.as_str().zip(value.as_str()).is_some_and(|(one, own)| same_ignoring_case(one, own));
        let hint = if allowed.iter().any(differs_in_case) { "; letter case counts" } else { "" };
        let shown = if value.has_secret() { "has a secret value".to_owned() } else { format!("is {}", quoted(value)) };
        Err(visit
            .mismatch(rule, format!("{shown}, but only {} may stand here{hint}", listed(allowed.iter().map(Quoted)))))
    }

    fn check_items(&self, layer: &'a Node, items: &[Value], visit: &Visit) -> Result<(), Mismatch> {
        let prefix = layer.get("prefixItems");
        let leading = prefix.map_or(&[][..], Node::items);
        if let Some(rule) = prefix.filter(|_| items.len() < leading.len()) {
            return Err(
                visit.mismatch(rule, format!("has length {}, but its type lists {} items", items.len(), leading.len()))
            );
        }
        let rules = leading.iter().chain(layer.get("items").into_iter().cycle());
        let mut parts = items.iter().zip(rules).enumerate();
        parts.try_for_each(|(index, (item, rule))| self.check_part(rule, item, visit.step(&format!("[{index}]"))))
    }

    fn check_members(&self, layer: &'a Node, value: &Value, visit: &Visit) -> Result<(), Mismatch> {
        let declared = layer.get("properties");
        for member in layer.members_of("properties") {
            let visit = visit.step(&format!(".{}", member.key));
            match value.get(&member.key) {
                None | Some(Value::Null) if Type::of(&member.value, self.template).is_nullable() => {}
                None | Some(Value::Null) => {
                    return Err(visit.mismatch(&member.value, "is missing, and its type is not `nullable`".to_owned()));
                }
                Some(part) => self.check_part(&member.value, part, visit)?,
            }
        }
        if let (Some(rule), Value::Object(object)) = (layer.get("additionalProperties"), value) {
            let is_additional = |key: &str| declared.is_none_or(|declared| declared.member(key).is_none());
            for (key, part) in object.iter().filter(|(key, _)| is_additional(key)) {
                self.check_part(rule, part, visit.step(&format!(".{key}")))?;
            }
        }
        let Some(rule) = layer.get("discriminator") else { return Ok(()) };
        let (Some(key), Some(mapping)) = (rule.get("propertyName").and_then(Node::as_str), rule.get("mapping")) else {
            return Ok(());
        };
        let tag = value.get(key).unwrap_or(&Value::Null);
        match tag.as_str().and_then(|tag| mapping.get(tag)) {
            Some(variant) => self.check_part(variant, value, visit.step("")),
            None if tag.is_known() => {
                let tags = listed(mapping.members().iter().map(|member| quoted(&member.key)));
                Err(visit
                    .step(&format!(".{key}"))
                    .mismatch(rule, format!("is {}, but only {tags} may stand here", quoted(tag))))
            }
            None => Ok(()),
        }
    }

    /// `rule` is a type, or a boolean that allows or forbids anything.
    fn check_part(&self, rule: &'a Node, part: &Value, visit: Visit) -> Result<(), Mismatch> {
        match rule.leaf() {
            Some(Value::Bool(false)) => Err(visit.mismatch(rule, "is not allowed by the type".to_owned())),
            _ => Type::of(rule, self.template).check_at(part, &visit),
        }
    }
}

/// Where in a value the check stands.
struct Visit<'a> {
    path: String,
    depth: usize,
    budget: &'a Budget,
}

impl<'a> Visit<'a> {
    fn step(&self, step: &str) -> Visit<'a> {
        Visit { path: format!("{}{step}", self.path), depth: self.depth + 1, budget: self.budget }
    }

    fn mismatch(&self, rule: &Node, complaint: String) -> Mismatch {
        let complaint = if self.path.is_empty() { complaint } else { format!("at {} {complaint}", quoted(&self.path)) };
        Mismatch { complaint, rule: rule.opening(), hangs_on_value: true }
    }
}
