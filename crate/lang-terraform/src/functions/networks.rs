//! Address ranges. Only IPv4 is computed.

use std::net::Ipv4Addr;

use base::value::Value;
use ipnet::Ipv4Net;

use super::{Arguments, CallResult, Function, LIST, MANY, STRING, Stop, function};

pub const FUNCTIONS: &[Function] = &[
    function("cidrnetmask", (1, 1), STRING, |arguments| Ok(network(arguments)?.netmask().to_string().into())),
    function("cidrhost", (2, 2), STRING, host),
    function("cidrsubnet", (3, 3), STRING, subnet),
    function("cidrsubnets", (1, MANY), LIST, subnets),
];

fn network(arguments: &Arguments) -> CallResult<Ipv4Net> {
    let text = arguments.str(0)?;
    let is_other_form = text.contains(':') || text.contains(".0") && text.contains('/');
    text.parse().map_err(|_| match is_other_form {
        true => Stop::Unknown,
        false => arguments.invalid(0, "cannot read this as an address range, such as `10.0.0.0/16`"),
    })
}

fn size(prefix: u8) -> i64 {
    1 << (32 - prefix)
}

/// The address `offset` into the range, for the argument at `index`.
fn address(arguments: &Arguments, network: Ipv4Net, offset: i64, index: usize) -> CallResult<Ipv4Addr> {
    if !(0..size(network.prefix_len())).contains(&offset) {
        return Err(arguments.invalid(index, &format!("finds no room for this in `{network}`")));
    }
    Ok(Ipv4Addr::from_bits(network.network().to_bits() + offset as u32))
}

fn extended_prefix(arguments: &Arguments, network: Ipv4Net, index: usize) -> CallResult<u8> {
    let prefix = arguments.size(index)?.saturating_add(network.prefix_len().into());
    (prefix <= 32)
        .then_some(prefix as u8)
        .ok_or_else(|| arguments.invalid(index, "would make a prefix of more than 32 bits"))
}

fn host(arguments: &Arguments) -> CallResult {
    let (network, number) = (network(arguments)?, arguments.int(1)?);
    let offset = if number < 0 { size(network.prefix_len()) + number } else { number };
    Ok(address(arguments, network, offset, 1)?.to_string().into())
}

fn subnet(arguments: &Arguments) -> CallResult {
    let network = network(arguments)?;
    let prefix = extended_prefix(arguments, network, 1)?;
    let start = address(arguments, network, arguments.int(2)?.saturating_mul(size(prefix)), 2)?;
    Ok(format!("{start}/{prefix}").into())
}

fn subnets(arguments: &Arguments) -> CallResult {
    let (network, mut next) = (network(arguments)?, 0);
    let allocate = |index: usize| {
        let prefix = extended_prefix(arguments, network, index)?;
        let offset = (next + size(prefix) - 1) / size(prefix) * size(prefix);
        next = offset + size(prefix);
        Ok(Value::from(format!("{}/{prefix}", address(arguments, network, offset, index)?)))
    };
    arguments.indexes().skip(1).map(allocate).collect()
}
