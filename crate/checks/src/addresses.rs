//! Static addresses that their subnet cannot give.

use std::net::IpAddr;

use base::change::Draft;
use base::diagnostic::{Diagnostic, Fix};
use base::wording::quoted;
use ipnet::IpNet;
use rustc_hash::FxHashSet;
use template::resource_id::{ResourceId, Target};
use template::titled;

use crate::rule::{Check, Facts, Findings, Rule, WARNING};
use crate::subnets::Range;
use crate::tree::Item;
use crate::written::Written;

pub const RULES: &[Rule] = &[Rule {
    code: "static-ip-outside-subnet",
    azure_code: Some("PrivateIPAddressNotInSubnet"),
    error_codes: &["PrivateIPAddressNotInSubnet", "PrivateIPAddressInReservedRange"],
    error_words: &["does not belong to the range of subnet prefix"],
    check: Check::Whole(check),
    ..WARNING
}];

/// Azure keeps this many at the start of a subnet, and the last.
const RESERVED: u128 = 4;

struct StaticAddress<'t, 'a> {
    item: &'t Item<'a>,
    written: Written<'a>,
    address: IpAddr,
    subnet: ResourceId,
}

fn check(Facts { tree, networks, .. }: &Facts, findings: &mut Findings) {
    let mut all = Vec::new();
    for item in tree.declared().filter(|item| !networks.is_empty() && item.is_in_namespace("Microsoft.Network")) {
        if let Some(properties) = item.properties() {
            properties.each_object(false, &mut |object, _| all.extend(StaticAddress::read(item, object)));
        }
    }
    let taken: FxHashSet<IpAddr> = all.iter().map(|each| each.address).collect();
    for each in &all {
        let mut ranges = networks.ranges_of(&each.subnet).unwrap_or_default();
        ranges.retain(|range| range.prefix.addr().is_ipv4() == each.address.is_ipv4());
        let holder = ranges.iter().find(|range| range.prefix.contains(&each.address));
        if let Some(range) = holder.or(ranges.first()).filter(|range| range.item.comes_with(each.item))
            && !ranges.iter().any(|range| can_give(range.prefix, each.address))
        {
            findings.add(each.item, &each.written.place(), |rule| each.describe(rule, range, &taken));
        }
    }
}

impl<'t, 'a> StaticAddress<'t, 'a> {
    fn read(item: &'t Item<'a>, configuration: &Written<'a>) -> Option<StaticAddress<'t, 'a>> {
        let written = configuration.get("privateIPAddress")?;
        configuration.get("privateIPAllocationMethod").filter(|method| method.is("Static"))?;
        let Target::Full(subnet) = Target::parse(&configuration.at(&["subnet", "id"])?.text()?) else { return None };
        Some(StaticAddress { item, address: written.value.as_str()?.trim().parse().ok()?, written, subnet })
    }

    fn describe(&self, rule: &Rule, range: &Range, taken: &FxHashSet<IpAddr>) -> Diagnostic {
        let (complaint, label, azure_code) = match range.prefix.contains(&self.address) {
            true => (
                "is reserved in",
                "Azure keeps a subnet's first four addresses and its last",
                "PrivateIPAddressInReservedRange",
            ),
            false => ("lies outside", "a static address must lie in its subnet", "PrivateIPAddressNotInSubnet"),
        };
        let (owner, subnet) = (titled(self.item.resource), quoted(&range.name));
        let message = format!("the address `{}` of {owner} {complaint} the subnet {subnet}", self.address);
        let hazard = rule.finding(message).with_azure_code(azure_code);
        range.label(hazard.with_label(&self.written.place(), label)).with_fixes(self.move_into(range, taken))
    }

    fn move_into(&self, range: &Range, taken: &FxHashSet<IpAddr>) -> Option<Fix> {
        let is_free = |address: &IpAddr| can_give(range.prefix, *address) && !taken.contains(address);
        let hosts = range.prefix.hosts().filter(|&host| host != range.prefix.network());
        let (number, free) =
            hosts.enumerate().find(|(_, host)| is_free(host)).filter(|_| self.item.resource.member.is_none())?;
        let derived = range
            .expression_for(self.item, &self.written)
            .map(|prefix| Draft::call("cidrHost", [prefix, number.into()]));
        self.written.replace_literal(format!("Use `{free}`"), derived.unwrap_or(free.to_string().into()))
    }
}

fn can_give(subnet: IpNet, address: IpAddr) -> bool {
    let bits = |address| match address {
        IpAddr::V4(address) => u128::from(address.to_bits()),
        IpAddr::V6(address) => address.to_bits(),
    };
    subnet.contains(&address) && bits(address) - bits(subnet.network()) >= RESERVED && address != subnet.broadcast()
}
