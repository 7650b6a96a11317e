//! Address ranges. Subnets are computed, never listed, so a huge range costs no more than a small one.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use base::value::Value;
use ipnet::IpNet;

use super::Body::Deep;
use super::{Arguments, CallResult, Function, OBJECT, STRING, function};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("parseCidr(network)", "A network's mask and range of addresses.", (1, 1), OBJECT, Deep(parse_cidr)),
    function("cidrSubnet(network, prefixLength, index)", "One of a network's equal subnets.",
        (3, 3), STRING, Deep(cidr_subnet)),
    function("cidrHost(network, index)", "One usable address of a network.", (2, 2), STRING, Deep(cidr_host)),
];

fn network(arguments: &Arguments) -> CallResult<IpNet> {
    parse_network(arguments.str(0)?)
        .ok_or_else(|| arguments.invalid(0, "cannot read this as an address range, such as `10.0.0.0/16`"))
}

/// The prefix may be a mask, or be left out: the address's class then gives it. Azure drops stray characters.
fn parse_network(text: &str) -> Option<IpNet> {
    let text = text.replace(|next: char| !next.is_ascii_hexdigit() && !"./: ".contains(next), "");
    let mut parts = text.split([' ', '/']).filter(|part| !part.is_empty());
    let address = parse_address(parts.next()?)?;
    let network = match (parts.next(), address) {
        (Some(prefix), _) if !prefix.contains(['.', ':']) => IpNet::new(address, prefix.parse().ok()?),
        (Some(mask), _) => IpNet::with_netmask(address, parse_address(mask)?),
        (None, IpAddr::V4(v4)) => IpNet::new(address, [8, 8, 16, 24][usize::from(v4.octets()[0] / 64)]),
        (None, IpAddr::V6(_)) => IpNet::new(address, 64),
    };
    network.ok().map(|network| network.trunc())
}

/// As `inet_aton` reads it: a leading zero means octal, and the last number fills all the bytes that are left.
fn parse_address(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text.parse().ok();
    }
    let number = |part: &str| u32::from_str_radix(part, if part.starts_with('0') { 8 } else { 10 }).ok();
    let numbers: Vec<u32> = text.split('.').map(number).collect::<Option<_>>()?;
    let (&last, leading) =
        numbers.split_last().filter(|(_, leading)| leading.len() < 4 && leading.iter().all(|&byte| byte < 256))?;
    let high = leading.iter().zip([24, 16, 8]).fold(0, |bits, (byte, shift)| bits | byte << shift);
    (last.leading_zeros() as usize >= 8 * leading.len()).then(|| Ipv4Addr::from_bits(high | last).into())
}

fn offset(address: IpAddr, by: u128) -> IpAddr {
    match address {
        IpAddr::V4(address) => Ipv4Addr::from_bits(address.to_bits().wrapping_add(by as u32)).into(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits().wrapping_add(by)).into(),
    }
}

/// Whether `index` can be written in that many bits.
fn fits(index: u128, bits: u8) -> bool {
    index.checked_shr(bits.into()).unwrap_or(0) == 0
}

fn parse_cidr(arguments: &Arguments) -> CallResult {
    let network = network(arguments)?;
    let (first, last) = match network {
        IpNet::V4(_) if network.prefix_len() > 30 => (network.network(), network.network()),
        IpNet::V4(_) => (offset(network.network(), 1), offset(network.broadcast(), u128::MAX)),
        IpNet::V6(_) => (network.network(), network.broadcast()),
    };
    let broadcast = network.addr().is_ipv4().then(|| ("broadcast", network.broadcast()));
    let addresses = [("network", network.network()), ("netmask", network.netmask())].into_iter().chain(broadcast);
    let addresses = addresses
        .chain([("firstUsable", first), ("lastUsable", last)])
        .map(|(key, address)| (key, address.to_string().into()));
    Ok(Value::object(addresses.chain([("cidr", i64::from(network.prefix_len()).into())])))
}

fn cidr_subnet(arguments: &Arguments) -> CallResult {
    let (prefix, index, network) = (arguments.int(1)?, arguments.small_int(2)?, network(arguments)?);
    let (least, most) = (network.prefix_len(), network.max_prefix_len());
    let prefix = u8::try_from(prefix).ok().filter(|prefix| (least..=most).contains(prefix));
    let prefix = prefix
        .ok_or_else(|| arguments.invalid(1, &format!("needs a prefix length from {least} to {most} for this range")))?;
    let index = u128::try_from(index).ok().filter(|&index| fits(index, prefix - least));
    let index = index.ok_or_else(|| {
        arguments.invalid(2, &format!("finds no such /{prefix} in `{network}`; the first is number 0"))
    })?;
    Ok(format!("{}/{prefix}", offset(network.network(), index.checked_shl((most - prefix).into()).unwrap_or(0))).into())
}

fn cidr_host(arguments: &Arguments) -> CallResult {
    let (index, network) = (i128::from(arguments.small_int(1)?), network(arguments)?);
    // The first and the last address are not hosts; Azure does not check for a negative index.
    if index >= 0 && !fits(index as u128 + 2, network.max_prefix_len() - network.prefix_len()) {
        return Err(arguments.invalid(1, &format!("finds no such host in `{network}`; the first is number 0")));
    }
    Ok(offset(network.network(), (index + 1) as u128).to_string().into())
}
