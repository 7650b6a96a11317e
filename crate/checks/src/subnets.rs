//! The address ranges of networks and their subnets.

use base::change::{Change, Draft};
use base::diagnostic::{Diagnostic, Fix};
use base::sorting::Sorting;
use base::tree::Expr;
use base::value::Text;
use base::wording::{listed, quoted};
use indexmap::IndexMap;
use ipnet::IpNet;
use rustc_hash::FxHashMap;
use template::Doubt;
use template::resource_id::{Key, ResourceId};
use template::symbol_reads::reads_index;

use crate::rule::{Check, Findings, Rule, WARNING};
use crate::tree::{Item, Tree};
use crate::written::Written;

pub const RULES: &[Rule] = &[
    Rule {
        code: "subnet-outside-address-space",
        azure_code: Some("NetcfgSubnetRangeOutsideVnet"),
        error_codes: &["NetcfgSubnetRangeOutsideVnet", "NetcfgInvalidSubnet"],
        error_words: &["not valid in virtual network", "is outside the IP address range of virtual network"],
        check: Check::Whole(|facts, findings| facts.networks.0.values().for_each(|each| each.check_space(findings))),
        ..WARNING
    },
    Rule {
        code: "subnet-overlap",
        azure_code: Some("NetcfgSubnetRangesOverlap"),
        error_codes: &["NetcfgSubnetRangesOverlap", "NetcfgInvalidSubnet"],
        error_words: &["not valid in virtual network", "overlaps with that of an existing subnet"],
        check: Check::Whole(|facts, findings| facts.networks.0.values().for_each(|each| each.check_overlaps(findings))),
        ..WARNING
    },
];

pub const NETWORK: &str = "Microsoft.Network/virtualNetworks";
pub const SUBNET: &str = "Microsoft.Network/virtualNetworks/subnets";
const MOST_RANGES_TRIED: usize = 1024;

/// By the key of each network's id.
pub struct Networks<'t, 'a>(IndexMap<Key, Network<'t, 'a>>);

#[derive(Default)]
struct Network<'t, 'a> {
    space: Vec<Range<'t, 'a>>,
    /// Whether a declaration lacks its address space, or has an unknown in it.
    is_space_open: bool,
    /// By the key of each subnet's name. None stands for a prefix that is unknown.
    subnets: IndexMap<String, Vec<Option<Range<'t, 'a>>>>,
}

/// One prefix of a subnet or of an address space.
pub struct Range<'t, 'a> {
    /// The resource in which it is written.
    pub item: &'t Item<'a>,
    pub name: Text,
    pub written: Written<'a>,
    pub prefix: IpNet,
}

/// Ranges that any other range meets either all or none of, so that it need not be compared with each.
#[derive(PartialEq, Eq, Hash)]
enum Company<'t> {
    /// Those written in the resource at this position.
    Resource(usize),
    /// Those written in a network, or those that are resources; under this doubt, or with None under any.
    Declared { is_inline: bool, doubt: Option<&'t Doubt> },
}

impl<'t, 'a> Networks<'t, 'a> {
    pub fn new(tree: &'t Tree<'a>) -> Networks<'t, 'a> {
        let mut networks: IndexMap<Key, Network> = IndexMap::new();
        for item in tree.declared() {
            if item.is_of_type(NETWORK) {
                networks.entry(item.resource.id.key()).or_default().add_declaration(item);
            } else if let Some(parent) = item.is_of_type(SUBNET).then(|| item.parent_id()).flatten() {
                let network = networks.entry(parent.key()).or_default();
                network.add_subnet(item, item.resource.short_name(), item.properties());
            }
        }
        Networks(networks)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every prefix that the subnet is given; None unless it is declared and all are known.
    pub fn ranges_of(&self, subnet: &ResourceId) -> Option<Vec<&Range<'t, 'a>>> {
        let network = self.0.get(&subnet.ancestors(false).next()?.key())?;
        network.subnets.get(&subnet.path.last()?.key())?.iter().map(Option::as_ref).collect()
    }
}

impl<'t, 'a> Network<'t, 'a> {
    fn add_declaration(&mut self, item: &'t Item<'a>) {
        let member = |path: &[&str]| item.property(path)?.items();
        let prefixes = member(&["addressSpace", "addressPrefixes"]).unwrap_or_default();
        let space: Vec<_> =
            prefixes.iter().filter_map(|prefix| Range::read(item, item.resource.short_name(), prefix)).collect();
        self.is_space_open |= space.is_empty() || space.len() < prefixes.len();
        self.space.extend(space);
        for subnet in member(&["subnets"]).unwrap_or_default() {
            if let Some(name) = subnet.get("name").and_then(|name| name.text()) {
                self.add_subnet(item, &name, subnet.get("properties"));
            }
        }
    }

    fn add_subnet(&mut self, item: &'t Item<'a>, name: &Text, properties: Option<Written<'a>>) {
        let prefixes =
            properties.and_then(|properties| match properties.get("addressPrefixes").map(|list| list.items()) {
                Some(listed) if listed.as_ref().is_none_or(|items| !items.is_empty()) => listed,
                _ => properties.get("addressPrefix").map(|prefix| vec![prefix]),
            });
        let ranges = self.subnets.entry(name.key()).or_default();
        match prefixes {
            Some(prefixes) => ranges.extend(prefixes.iter().map(|prefix| Range::read(item, name, prefix))),
            None => ranges.push(None),
        }
    }

    fn ranges(&self) -> impl Iterator<Item = &Range<'t, 'a>> {
        self.subnets.values().flatten().flatten()
    }

    fn check_space(&self, findings: &mut Findings) {
        let Some(first) = self.space.first().filter(|_| !self.is_space_open) else { return };
        let space = without_inner(self.space.iter().map(|range| range.prefix).collect());
        let is_inside = |prefix: &IpNet| {
            space[..space.partition_point(|own| own <= prefix)].last().is_some_and(|own| own.contains(prefix))
        };
        for subnet in self.ranges().filter(|subnet| !is_inside(&subnet.prefix) && first.item.comes_with(subnet.item)) {
            findings.add(subnet.item, &subnet.written.place(), |rule| {
                let message =
                    format!("the subnet {} lies outside the network {}", quoted(&subnet.name), quoted(&first.name));
                let label = format!("the network has only {}", listed(space.iter().map(quoted)));
                subnet
                    .label(rule.finding(message))
                    .with_label(&first.written.place(), label)
                    .with_fixes(self.move_to_free_range(subnet))
                    .with_fixes(self.widen_for(subnet))
            });
        }
    }

    fn check_overlaps(&self, findings: &mut Findings) {
        // Two prefixes are apart or one holds the other, so in this order a stack has all that hold the next.
        let mut sorted: Vec<(usize, &Range)> = self.ranges().enumerate().collect();
        sorted.order_by_key(|(_, range)| range.prefix);
        let mut stacks: FxHashMap<Company, Vec<usize>> = FxHashMap::default();
        for (rank, &(order, inner)) in sorted.iter().enumerate() {
            let holds = |&outer: &usize| sorted[outer].1.prefix.contains(&inner.prefix);
            let is_other = |&outer: &usize| sorted[outer].1.name.key() != inner.name.key();
            let around = inner.companies_met().filter_map(|company| stacks.get(&company)).flatten().copied();
            if let Some((outer_order, outer)) = around.filter(holds).filter(is_other).min().map(|outer| sorted[outer]) {
                let is_later = (inner.item.position, order) > (outer.item.position, outer_order);
                let (earlier, later) = if is_later { (outer, inner) } else { (inner, outer) };
                findings.add(later.item, &later.written.place(), |rule| {
                    let message =
                        format!("the subnets {} and {} share addresses", quoted(&earlier.name), quoted(&later.name));
                    let fix = self.move_to_free_range(later).filter(|_| !later.written.shares_origin(&earlier.written));
                    earlier.label(later.label(rule.finding(message))).with_fixes(fix)
                });
            }
            // The outermost outlast the rest, and of two names one differs from any other.
            for company in inner.companies() {
                let stack = stacks.entry(company).or_default();
                stack.retain(holds);
                if stack.len() < 2 && stack.iter().all(is_other) {
                    stack.push(rank);
                }
            }
        }
    }

    fn move_to_free_range(&self, subnet: &Range) -> Option<Fix> {
        let size = subnet.prefix.prefix_len();
        let others = self.ranges().filter(|other| other.name != subnet.name);
        let taken = without_inner(others.map(|other| other.prefix).collect());
        let is_free = |candidate: &IpNet| {
            let at = taken.partition_point(|other| other <= candidate);
            taken[at.saturating_sub(1)..taken.len().min(at + 1)].iter().all(|other| !overlap(other, candidate))
        };
        let same_version =
            self.space.iter().filter(|space| space.prefix.addr().is_ipv4() == subnet.prefix.addr().is_ipv4());
        let (space, (number, free)) = same_version.take(8).find_map(|space| {
            let candidates = space.prefix.subnets(size).ok()?.take(MOST_RANGES_TRIED);
            Some((space, candidates.enumerate().find(|(_, candidate)| is_free(candidate))?))
        })?;
        let derived = space
            .expression_for(subnet.item, &subnet.written)
            .map(|space| Draft::call("cidrSubnet", [space, usize::from(size).into(), number.into()]));
        let fix =
            subnet.written.replace_literal(format!("Move it to `{free}`"), derived.unwrap_or(free.to_string().into()));
        fix.filter(|_| subnet.item.resource.member.is_none())
    }

    fn widen_for(&self, subnet: &Range) -> Option<Fix> {
        let network = self.space.first()?.item;
        let list = network.property(&["addressSpace", "addressPrefixes"])?;
        let entry = subnet.written.own_node()?;
        let is_apart = self.space.iter().all(|space| !overlap(&space.prefix, &subnet.prefix));
        let reads_resource = entry.expr().is_some_and(Expr::reads_resource);
        let can_be_copied = network.shares_template(subnet.item) && !reads_index(entry) && !reads_resource;
        let array = list.own_node().filter(|_| is_apart && can_be_copied)?.clone();
        let change = Change::Append { array, item: Draft::copy(entry) };
        Some(Fix::making(format!("Add `{}` to the address space", subnet.prefix), change))
    }
}

impl<'t, 'a> Range<'t, 'a> {
    fn read(item: &'t Item<'a>, name: &Text, written: &Written<'a>) -> Option<Range<'t, 'a>> {
        let prefix = written.value.as_str()?.trim().parse::<IpNet>().ok()?.trunc();
        Some(Range { item, name: name.clone(), written: *written, prefix })
    }

    pub fn label(&self, hazard: Diagnostic) -> Diagnostic {
        let (name, prefix) = (quoted(&self.name), self.prefix);
        let message = format!("{name} is `{prefix}`, from {} to {}", prefix.network(), prefix.broadcast());
        hazard.with_label(&self.written.place(), message)
    }

    /// The expression for this range, if the literal at `place` in `user` could be derived from it.
    pub fn expression_for(&self, user: &Item, place: &Written) -> Option<Draft> {
        let own = self.written.own_node().filter(|own| own.expr().is_some() && !reads_index(own))?;
        (self.item.shares_template(user) && place.own_node()?.expr().is_none()).then(|| Draft::copy(own))
    }

    fn companies(&self) -> [Company<'t>; 3] {
        let is_inline = self.item.is_of_type(NETWORK);
        let under = |doubt| Company::Declared { is_inline, doubt };
        [Company::Resource(self.item.position), under(None), under(Some(&self.item.doubt))]
    }

    /// Those whose ranges end up beside this one. A later declaration of a network replaces its inline subnets.
    fn companies_met(&self) -> impl Iterator<Item = Company<'t>> {
        static SURE: Doubt = Doubt::NONE;
        let doubts = if self.item.doubt.is_sure() { [None, None] } else { [Some(&SURE), Some(&self.item.doubt)] };
        let ways = [false, !self.item.is_of_type(NETWORK)];
        let declared =
            ways.into_iter().flat_map(move |is_inline| doubts.map(|doubt| Company::Declared { is_inline, doubt }));
        declared.chain([Company::Resource(self.item.position)])
    }
}

fn overlap(left: &IpNet, right: &IpNet) -> bool {
    left.contains(right) || right.contains(left)
}

/// Sorted, less those that lie in another.
fn without_inner(mut prefixes: Vec<IpNet>) -> Vec<IpNet> {
    prefixes.order();
    prefixes.dedup_by(|inner, outer| outer.contains(&*inner));
    prefixes
}
