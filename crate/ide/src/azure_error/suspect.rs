//! What one diagnostic is about, and whether the clues in an error agree with that.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::tree::{Member, Node};
use base::value::{Text, Value};
use template::codes;
use template::model::{Deployment, Resource};
use template::resource_id::{ResourceId, Target};

use super::clues::{Clue, Role};
use super::likeness::{Fit, Likeness, has_type, scope, segments};
use super::text::squeeze;

/// Of a label's text, this much is compared.
const LONGEST_TEXT: usize = 4000;
/// What a message may call a name. Things of different kinds may share one.
const KINDS: [&str; 6] = ["parameter", "variable", "output", "member", "loop", "function"];
/// The segments of `Namespace/type/name`.
const TOP_LEVEL: usize = 3;

pub struct Suspect<'a> {
    diagnostic: &'a Diagnostic,
    /// What its message quotes.
    pub mentions: Vec<String>,
    /// The resources that it is about, each with its deployment.
    owners: Vec<(&'a Resource, &'a Deployment)>,
    /// The members of the template that lead to its first label, outermost first, and the same for each other label.
    trails: Vec<Vec<&'a Member>>,
    /// The declarations of resources around its first label, outermost first.
    declarations: Vec<&'a Node>,
    /// The deployments whose templates hold its first label.
    homes: Vec<&'a Deployment>,
}

impl<'a> Suspect<'a> {
    /// `deployments` includes the nested ones.
    pub fn new(diagnostic: &'a Diagnostic, deployments: &[&'a Deployment]) -> Suspect<'a> {
        let root = |deployment: &'a Deployment| Some(&deployment.template.as_ref()?.root);
        let holds =
            |deployment: &&'a Deployment| diagnostic.place().is_some_and(|place| deployment.span.contains(place));
        let homes: Vec<&Deployment> = deployments.iter().copied().filter(holds).collect();
        let trail_to = |span: &Span| {
            let mut roots = homes.iter().chain(deployments).filter_map(|deployment| root(deployment));
            roots.find(|root| root.span.contains(span)).map_or(Vec::new(), |root| trail(root, span))
        };
        let trails: Vec<_> = diagnostic.labels.iter().map(|label| trail_to(&label.span)).collect();
        let declarations =
            diagnostic.place().zip(trails.first()).map_or(Vec::new(), |(place, trail)| declarations(trail, place));
        let owners =
            deployments.iter().flat_map(|deployment| owners_in(deployment, diagnostic, &declarations)).collect();
        let mentions = diagnostic.message.split('`').skip(1).step_by(2).map(|name| squeeze(name.trim_matches('\'')));
        Suspect { diagnostic, mentions: mentions.collect(), owners, trails, declarations, homes }
    }

    pub fn is_about(&self, resource: &Resource) -> bool {
        self.owners.iter().any(|(owner, _)| std::ptr::eq(*owner, resource))
    }

    pub fn has_open_name(&self) -> bool {
        self.owners.iter().any(|(owner, _)| owner.is_name_assumed || !owner.name.is_known())
    }

    /// Whether its message has the word, or a label stands under that key.
    pub fn concerns(&self, topic: &str) -> bool {
        self.diagnostic.message.to_lowercase().contains(&topic.to_lowercase())
            || self.trails.iter().filter_map(|trail| trail.last()).any(|member| member.key.eq_ignore_ascii_case(topic))
    }

    pub fn fit(&self, clue: &Clue, likeness: &Likeness) -> Fit {
        let fit = |name: &&str| match clue.role {
            Role::Owner => self.as_owner(name, likeness),
            Role::Target => self.as_target(name, likeness),
            Role::Needed => self.as_needed(name, likeness),
            Role::Entry(section) => self.as_entry(section, name),
            Role::Named => self.as_named(name, likeness),
            Role::Missing(kind) if self.calls_otherwise(name, kind) => Fit::Differs,
            Role::Missing(_) => self.as_named(name, likeness),
            Role::Value => self.as_value(name, likeness),
            Role::Bound => self.as_bound(name),
            Role::Function => self.as_function(name),
            Role::Written => self.as_written(name),
            Role::Type => self.as_type(name, likeness),
            Role::Path => self.as_path(name),
        };
        Fit::of_best(clue.names.iter().map(fit))
    }

    /// Whether the error misses another part of the resource than those that the owner uses, or misses it in another
    /// group. The message of a missing dependency names only the whole resource, so the owner's ids must tell.
    pub fn uses_another(&self, clues: &[Clue], likeness: &Likeness) -> bool {
        let id_as = |role: Role| {
            let names = clues.iter().filter(|clue| clue.role == role).flat_map(|clue| &clue.names);
            names.copied().find(|name| scope(name).is_some())
        };
        let Some((needed, user)) = id_as(Role::Needed).zip(id_as(Role::Owner)) else { return false };
        let (theirs, is_elsewhere) = (segments(needed), scope(needed) != scope(user));
        let agreeing = |id: &ResourceId| {
            let pairs = id.own_path().iter().zip(&theirs);
            pairs.take_while(|(own, their)| likeness.of_names(&squeeze(&own.spelled()), their) != Fit::Differs).count()
        };
        let mut verdicts = Vec::new();
        for (owner, _) in self.owners.iter().filter(|(owner, _)| !owner.is_deployment()) {
            let mut ids = Vec::new();
            owner.body.iter().for_each(|(_, value)| find_ids(value, &mut ids));
            verdicts.extend(ids.iter().filter(|id| agreeing(id) >= TOP_LEVEL).map(|id| {
                agreeing(id) < theirs.len() || is_elsewhere && id.container().key() == owner.id.container().key()
            }));
        }
        !verdicts.is_empty() && verdicts.into_iter().all(|differs| differs)
    }

    fn as_owner(&self, name: &str, likeness: &Likeness) -> Fit {
        // Azure quotes a name as it is written if it has not come to evaluate it.
        let written = || self.declarations.last().and_then(|node| node.get("name")?.as_str()).map(squeeze);
        if name.starts_with('[') {
            let otherwise = Fit::open_if(self.may_be_in_a_resource());
            return written().map_or(otherwise, |written| likeness.of_names(&written, name));
        }
        let by_id = self.diagnostic.resource.iter().map(|id| likeness.of_paths(&squeeze(id), name));
        let by_owner = self.owners.iter().map(|(owner, _)| of_resource(owner, name, likeness));
        let fit = Fit::of_best(by_id.chain(by_owner));
        if self.owners.iter().any(|(owner, _)| self.declarations.last().is_none_or(|own| own.span == owner.node.span)) {
            return fit;
        }
        // The error has kept the resource from being made, or it stands outside all resources.
        let is_symbol = self.trails.first().is_some_and(|trail| {
            trail.windows(2).any(|pair| pair[0].key.eq_ignore_ascii_case("resources") && squeeze(&pair[1].key) == name)
        });
        let by_text = match written() {
            _ if is_symbol => Fit::Same,
            Some(written) if !written.starts_with('[') => likeness.of_paths(&written, name),
            Some(_) if self.diagnostic.code == codes::SEGMENT_COUNT => self.as_target(name, likeness),
            Some(_) => Fit::Open,
            None => Fit::open_if(self.may_be_in_a_resource()),
        };
        fit.max(by_text)
    }

    fn as_target(&self, name: &str, likeness: &Likeness) -> Fit {
        // Azure has one error for a bare name that is not found, and another for an id.
        let is_alike = |own: &&String| {
            self.diagnostic.code != codes::DEPENDENCY_NOT_FOUND
                || own.contains('{')
                || own.contains('/') == name.contains('/')
        };
        let mentioned = Fit::of_best(self.mentions.iter().filter(is_alike).map(|own| likeness.of_paths(own, name)));
        if self.diagnostic.code != codes::REFERENCE_NEEDS_API_VERSION {
            return mentioned;
        }
        // Its message need not name what is read.
        let call = self.diagnostic.place().map_or(String::new(), |place| squeeze(place.text()));
        let is_written = segments(name).last().is_some_and(|last| call.contains(&format!("'{last}'")));
        let is_computed =
            ["variables(", "parameters(", "concat(", "format(", "${"].iter().any(|sign| call.contains(sign));
        Fit::of_best([mentioned, Fit::same_if(is_written), Fit::open_if(is_computed)])
    }

    /// What is missed may be a part of the resource that we name, as a subnet is of its network.
    fn as_needed(&self, name: &str, likeness: &Likeness) -> Fit {
        let theirs = segments(name);
        let parts = self.mentions.last().zip(theirs.get(TOP_LEVEL + 1));
        let is_other_part = || parts.is_none_or(|(own, part)| likeness.of_names(own, part) == Fit::Differs);
        if self.diagnostic.code == checks::UNDECLARED_SUB_RESOURCE && has_type(name) && is_other_part() {
            return Fit::Differs;
        }
        let targets = self.owners.iter().flat_map(|&(owner, deployment)| {
            let is_told = |span: &Span| self.diagnostic.labels.iter().any(|label| label.span == *span);
            let told = owner.missing_dependencies.iter().filter(move |dependency| is_told(&dependency.span));
            told.map(|dependency| deployment.resource_at(dependency.target))
        });
        let fit = |target: &Resource| match has_type(name) {
            true => of_resource(target, &theirs[..theirs.len().min(target.id.own_path().len())].join("/"), likeness),
            false => Fit::of_best(theirs.iter().map(|segment| of_resource(target, segment, likeness))),
        };
        targets.map(fit).max().unwrap_or_else(|| {
            let is_owner = |own: &String| self.owners.iter().any(|(owner, _)| owner.short_name().is(own));
            let others = || self.mentions.iter().skip(usize::from(self.mentions.first().is_some_and(is_owner)));
            Fit::of_best(theirs.iter().flat_map(|segment| others().map(|own| likeness.of_paths(own, segment))))
        })
    }

    fn as_entry(&self, section: &str, name: &str) -> Fit {
        let is_entry = |pair: &[&Member]| pair[0].key.eq_ignore_ascii_case(section) && squeeze(&pair[1].key) == name;
        let is_inside = self.trails.iter().any(|trail| trail.windows(2).any(is_entry));
        // Azure may name the entry that reads the invalid one.
        let has_failed = |home: &&Deployment| {
            let values = if section == "outputs" { &home.outputs } else { &home.variables };
            section != "parameters" && values.get(name).is_some_and(|value| value.measure().has_failure)
        };
        let is_named =
            section == "parameters" && self.diagnostic.code.contains("parameter") && self.as_listed(name) == Fit::Same;
        let is_open = self.homes.is_empty() && section != "parameters"
            || self.is_list_cut()
            || !self.is_in("outputs") && !self.is_in("resources") && self.homes.iter().any(has_failed);
        Fit::same_if(is_inside || is_named).max(Fit::open_if(is_open))
    }

    /// Of the parameters that a message names, as against the values that it quotes.
    fn as_listed(&self, name: &str) -> Fit {
        let count = if self.diagnostic.code == codes::INVALID_PARAMETER_VALUE { 1 } else { usize::MAX };
        // Azure writes the way to a part of the value straight after the name.
        let is_part = matches!(self.mentions.as_slice(), [own, part, ..] if name.strip_prefix(own) == Some(part));
        Fit::same_if(is_part || self.mentions.iter().take(count).any(|own| own == name))
    }

    fn as_named(&self, name: &str, likeness: &Likeness) -> Fit {
        Fit::of_best(self.mentions.iter().map(|own| likeness.of_names(own, name))).max(Fit::open_if(self.is_list_cut()))
    }

    /// Whether its message gives the name only to things of other kinds.
    fn calls_otherwise(&self, name: &str, kind: &str) -> bool {
        let leads = self.diagnostic.message.split('`').step_by(2).zip(self.mentions.iter());
        let mut nouns =
            leads.filter(|(_, own)| *own == name).map(|(lead, _)| lead.split_whitespace().last()).peekable();
        nouns.peek().is_some() && nouns.all(|noun| noun.is_some_and(|noun| noun != kind && KINDS.contains(&noun)))
    }

    /// A secure value is not shown, a long one is cut, and each side writes quotes and escapes in its own way.
    fn as_value(&self, theirs: &str, likeness: &Likeness) -> Fit {
        let found = self.diagnostic.message.split_once("`, but only").and_then(|(start, _)| start.rsplit_once(" is `"));
        let Some((_, own)) = found else { return Fit::Open };
        let [own, theirs] = [own, theirs].map(|value| squeeze(value).replace(['\'', '"'], ""));
        likeness.of_names(&own, &theirs).max(Fit::open_if(own.contains('\\') || theirs.contains(['`', '\\'])))
    }

    fn as_bound(&self, theirs: &str) -> Fit {
        let rule = self.diagnostic.message.rsplit_once("must be at ").and_then(|(_, rule)| rule.split(' ').nth(1));
        rule.map_or(Fit::Open, |own| Fit::same_if(own.trim_end_matches([',', ';', '.']) == theirs))
    }

    fn as_function(&self, name: &str) -> Fit {
        let call = format!("{name}(");
        let is_at_place = self.diagnostic.place().is_some_and(|place| squeeze(place.text()).starts_with(&call));
        let is_named = is_at_place
            || self.mentions.first().is_some_and(|own| own == name) && !self.calls_otherwise(name, "function");
        let is_near =
            self.diagnostic.code != codes::FUNCTION_NOT_ALLOWED_HERE && self.texts().any(|text| text.contains(&call));
        Fit::same_if(is_named).max(Fit::open_if(is_near))
    }

    fn as_written(&self, piece: &str) -> Fit {
        let piece = piece.replace('\\', "");
        let is_piece = |text: String| {
            let [own, theirs] = [&text, &piece].map(|text| text.trim_matches(['"', '\'', '[', ']']));
            own == theirs
        };
        let mut words = self.diagnostic.message.split([' ', '`', '\'', ',']);
        let is_there = words.any(|word| word.eq_ignore_ascii_case(&piece)) || self.texts().any(is_piece);
        let is_open = self.texts().any(|text| text.contains("${"))
            || self.homes.is_empty() && self.diagnostic.code != codes::TEMPLATE_STRUCTURE;
        Fit::same_if(is_there).max(Fit::open_if(is_open))
    }

    fn as_type(&self, theirs: &str, likeness: &Likeness) -> Fit {
        let written = self.declarations.last().and_then(|node| node.get("type")?.as_str());
        written.filter(|own| !own.starts_with('[')).map_or(Fit::Open, |own| likeness.of_paths(&squeeze(own), theirs))
    }

    fn as_path(&self, path: &str) -> Fit {
        let key = path.rsplit('.').next().and_then(|last| last.split('[').next()).unwrap_or(path);
        let is_under =
            self.trails.first().and_then(|trail| trail.last()).is_some_and(|member| squeeze(&member.key) == key);
        let is_placed = self.trails.first().is_some_and(|trail| !trail.is_empty());
        // A template that cannot be read has no tree here, so its text must do.
        let follows_key = self.diagnostic.place().is_some_and(|place| {
            let file = place.whole_file();
            let before = file.text()[..place.range().start]
                .trim_end_matches(|last: char| last.is_whitespace() || ":[\"".contains(last));
            before.rsplit('"').next().is_some_and(|own| own.eq_ignore_ascii_case(key))
        });
        let is_open = !is_placed && (self.diagnostic.code != codes::TEMPLATE_STRUCTURE || path.ends_with(']'));
        Fit::same_if(is_under || follows_key || self.mentions.iter().any(|own| own == key)).max(Fit::open_if(is_open))
    }

    /// Each label's own text, and the whole string in which it stands.
    fn texts(&self) -> impl Iterator<Item = String> {
        let labels = self.diagnostic.labels.iter().zip(&self.trails);
        let spans = labels.flat_map(|(label, trail)| {
            let around = trail.last().map(|member| innermost_item(&member.value, &label.span));
            [&label.span].into_iter().chain(around.filter(|node| node.leaf().is_some()).map(|node| &node.span))
        });
        spans.map(|span| {
            squeeze(&span.slice(0..LONGEST_TEXT).text().replace("\\n", "").replace("\\r", "").replace('\\', ""))
        })
    }

    fn may_be_in_a_resource(&self) -> bool {
        !["variables", "parameters", "outputs"].iter().any(|section| self.is_in(section))
    }

    fn is_in(&self, section: &str) -> bool {
        let top = self.trails.first().and_then(|trail| trail.first());
        top.is_some_and(|member| member.key.eq_ignore_ascii_case(section))
    }

    fn is_list_cut(&self) -> bool {
        self.diagnostic.message.ends_with(" more")
    }
}

fn of_resource(resource: &Resource, name: &str, likeness: &Likeness) -> Fit {
    let spelled = |text: &Text| squeeze(&text.spelled());
    let path = spelled(&Text::join(resource.id.own_path(), "/"));
    let is_of_type =
        || segments(name).iter().rev().nth(1).is_some_and(|kind| resource.short_type().eq_ignore_ascii_case(kind));
    let may_be_any = resource.is_name_assumed && likeness.assumed_group.is_some() && (!has_type(name) || is_of_type());
    let by_name = match has_type(name) {
        true => likeness.of_paths(&path, name),
        false => {
            let names = [&resource.name].into_iter().chain(&resource.symbol);
            Fit::of_best(names.map(|own| likeness.of_paths(&spelled(own), name)))
        }
    };
    by_name.max(Fit::open_if(may_be_any))
}

fn find_ids(value: &Value, found: &mut Vec<ResourceId>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| find_ids(item, found)),
        Value::Object(object) => object.iter().for_each(|(_, member)| find_ids(member, found)),
        _ => {
            if let Some(Target::Full(id)) = value.as_text().map(|text| Target::parse(&text)) {
                found.push(id);
            }
        }
    }
}

/// Azure may name any resource of a cycle, and any member of a loop.
fn owners_in<'a>(
    deployment: &'a Deployment,
    diagnostic: &Diagnostic,
    declarations: &[&Node],
) -> Vec<(&'a Resource, &'a Deployment)> {
    let is_owner = |resource: &Resource| {
        let is_its_id = |id: &str| id.ends_with(resource.short_name().known_end()) && id == resource.id.to_string();
        let is_declared = |node: &&Node| node.span == resource.node.span;
        declarations.last().is_some_and(is_declared)
            || resource.is_deployment() && declarations.iter().any(is_declared)
            || diagnostic.resource.as_deref().is_some_and(is_its_id)
    };
    let mut is_taken: Vec<bool> = deployment.resources.iter().map(is_owner).collect();
    for cycle in deployment.cycles.iter().filter(|_| diagnostic.code == codes::DEPENDENCY_CYCLE) {
        if cycle.iter().any(|&member| is_taken.get(member) == Some(&true)) {
            cycle.iter().for_each(|&member| is_taken.get_mut(member).into_iter().for_each(|taken| *taken = true));
        }
    }
    let taken = deployment.resources.iter().zip(is_taken).filter(|(_, is_taken)| *is_taken);
    taken.map(|(resource, _)| (resource, deployment)).collect()
}

fn trail<'a>(root: &'a Node, span: &Span) -> Vec<&'a Member> {
    let step = |node: &'a Node| {
        let holds = |member: &&Member| member.key_span.contains(span) || member.value.span.contains(span);
        innermost_item(node, span).members().iter().find(holds)
    };
    std::iter::successors(step(root), |member| step(&member.value)).collect()
}

/// `node` itself, unless it is a list with an item that holds `span`.
fn innermost_item<'a>(node: &'a Node, span: &Span) -> &'a Node {
    let inner = |node: &&'a Node| node.items().iter().find(|item| item.span.contains(span));
    std::iter::successors(Some(node), inner).last().unwrap_or(node)
}

fn declarations<'a>(trail: &[&'a Member], span: &Span) -> Vec<&'a Node> {
    let lists = trail.iter().filter(|member| member.key.eq_ignore_ascii_case("resources")).map(|member| &member.value);
    lists.flat_map(Node::children).filter(|node| node.span.contains(span)).collect()
}
