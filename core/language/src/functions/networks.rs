//! Functions of address prefixes.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Function, MANY, plain};
use crate::value::{Failure, Outcome, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    plain("cidrsubnet", 3..=3, subnet),
    plain("cidrsubnets", 1..=MANY, subnets),
    plain("cidrhost", 2..=2, host),
    plain("cidrnetmask", 1..=1, netmask),
];

#[derive(Clone, Copy)]
struct Prefix {
    first: u128,
    length: u32,
    /// 32 or 128.
    bits: u32,
}

impl Prefix {
    fn parse(value: &Value) -> Outcome<Self> {
        let text = value.to_text()?;
        let (address, length) = text.split_once('/').ok_or(Failure::Invalid)?;
        // Terraform accepts leading zeros, and treats IPv4 within IPv6 in a way of its own.
        let has_leading_zero = address.split('.').any(|part| part.len() > 1 && part.starts_with('0'));
        let (address, bits) = match address.parse() {
            Ok(IpAddr::V4(address)) => (u32::from(address).into(), 32),
            Ok(IpAddr::V6(address)) if address.to_ipv4_mapped().is_some() => return Err(Failure::Undecided),
            Ok(IpAddr::V6(address)) => (u128::from(address), 128),
            Err(_) if has_leading_zero => return Err(Failure::Undecided),
            Err(_) => return Err(Failure::Invalid),
        };
        let length = length
            .parse()
            .ok()
            .filter(|own| *own <= bits && !length.starts_with('+'));
        let length = length.ok_or(Failure::Invalid)?;
        let first = address & !ones(bits - length);
        Ok(Self { first, length, bits })
    }

    fn last(self) -> u128 {
        self.first | ones(self.bits - self.length)
    }

    /// The first subnet that is longer by some bits.
    fn lengthened(self, by: &Value) -> Outcome<Self> {
        let by = u32::try_from(by.to_whole()?).or(Err(Failure::Undecided))?;
        match self.length.checked_add(by) {
            Some(length) if length <= self.bits => Ok(Self { length, ..self }),
            _ => Err(Failure::Invalid),
        }
    }

    fn address(self, address: u128) -> String {
        match self.bits {
            32 => Ipv4Addr::from(address as u32).to_string(),
            _ => Ipv6Addr::from(address).to_string(),
        }
    }

    fn written(self) -> Value {
        format!("{}/{}", self.address(self.first), self.length).into()
    }
}

fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

fn subnet(arguments: &[Value]) -> Outcome {
    let whole = Prefix::parse(&arguments[0])?;
    let mut subnet = whole.lengthened(&arguments[1])?;
    let number = u128::try_from(arguments[2].to_whole()?).or(Err(Failure::Undecided))?;
    if number > ones(subnet.length - whole.length) {
        return Err(Failure::Invalid);
    }
    subnet.first |= number.checked_shl(subnet.bits - subnet.length).unwrap_or(0);
    Ok(subnet.written())
}

/// Each takes the first place after the one before at which it is aligned.
fn subnets(arguments: &[Value]) -> Outcome {
    let whole = Prefix::parse(&arguments[0])?;
    // Terraform starts from the address before the first, and refuses some prefixes where there is none.
    if whole.first == 0 {
        return Err(Failure::Undecided);
    }
    let (mut all, mut free) = (Vec::new(), Some(whole.first));
    for by in &arguments[1..] {
        match by.to_whole()? {
            ..=0 => return Err(Failure::Invalid),
            33.. => return Err(Failure::Undecided),
            _ => {}
        }
        let mut subnet = whole.lengthened(by)?;
        let host_bits = ones(subnet.bits - subnet.length);
        subnet.first = free
            .and_then(|free| free.checked_add(host_bits))
            .ok_or(Failure::Invalid)?
            & !host_bits;
        if subnet.last() > whole.last() {
            return Err(Failure::Invalid);
        }
        free = subnet.last().checked_add(1);
        all.push(subnet.written());
    }
    Value::list(all)
}

/// A negative number counts from the end.
fn host(arguments: &[Value]) -> Outcome {
    let (prefix, number) = (Prefix::parse(&arguments[0])?, arguments[1].to_whole()?);
    let address = match u128::try_from(number) {
        Ok(number) => prefix.first.checked_add(number),
        Err(_) => prefix.last().checked_sub(u128::from(number.unsigned_abs()) - 1),
    };
    let address = address.filter(|address| (prefix.first..=prefix.last()).contains(address));
    Ok(prefix.address(address.ok_or(Failure::Invalid)?).into())
}

fn netmask(arguments: &[Value]) -> Outcome {
    match Prefix::parse(&arguments[0])? {
        prefix if prefix.bits == 32 => Ok(prefix.address(!ones(32 - prefix.length)).into()),
        _ => Err(Failure::Invalid),
    }
}
