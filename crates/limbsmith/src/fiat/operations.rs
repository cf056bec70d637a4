//! The operations of each strategy, in the order in which fiat-crypto generates them all.

use limbsmith_ir::fiat::Operation::{self, *};

use crate::Error;
use crate::suggest::nearest;

/// Followed by a decimal number, it asks for [`CarryScmul`].
const SCMUL: &str = "carry_scmul";

pub const UNSATURATED: &[Operation] = &[
    CarryMul,
    CarrySquare,
    Carry,
    LooseAdd,
    LooseSub,
    LooseOpp,
    CarryAdd,
    CarrySub,
    CarryOpp,
    Relax,
    Selectznz,
    TightToBytes,
    TightFromBytes,
];
pub const MONTGOMERY: &[Operation] = &[
    Mul,
    Square,
    Add,
    Sub,
    Opp,
    FromMontgomery,
    ToMontgomery,
    Nonzero,
    Selectznz,
    PlainToBytes,
    PlainFromBytes,
    One,
    Msat,
    DivstepPrecomp,
    Divstep,
];
pub const SATURATED: &[Operation] = &[SaturatedMul];
pub const SOLINAS_REDUCTION: &[Operation] = &[SolinasMul, SolinasSquare];
pub const DETTMAN: &[Operation] = &[DettmanMul, DettmanSquare];
/// For [`help`]. A request has the limbs too.
pub const CONVERSION: &[Operation] = &[ConvertBases(Vec::new())];

/// What an operation is called on the command line.
fn spelling(operation: &Operation) -> String {
    match operation {
        One => "one".to_owned(),
        CarryScmul(factor) => format!("{SCMUL}{factor}"),
        _ => operation.name(),
    }
}

/// A sentence that lists a strategy's operations.
pub fn help(known: &[Operation]) -> String {
    let list = known.iter().map(spelling).collect::<Vec<_>>().join(", ");
    let scmul = if known == UNSATURATED { ", and carry_scmulN for a decimal N" } else { "" };
    format!("Operations: {list}{scmul}.")
}

/// The operations of `known` that `names` ask for, in their order and once each. No name means all.
pub fn choose(known: &[Operation], names: &[String]) -> Result<Vec<Operation>, Error> {
    let mut chosen = Vec::new();
    for name in names {
        let operation = find(known, name)?;
        if !chosen.contains(&operation) {
            chosen.push(operation);
        }
    }
    Ok(if chosen.is_empty() { known.to_vec() } else { chosen })
}

fn find(known: &[Operation], name: &str) -> Result<Operation, Error> {
    let unknown = |advice: Option<String>| {
        let error = Error::input(format!("this strategy has no operation `{name}`")).detail(help(known));
        advice.into_iter().fold(error, Error::help)
    };
    let suggest = |meant: &str| format!("did you mean `{meant}`?");
    if let Some(factor) = name.strip_prefix(SCMUL).filter(|_| known == UNSATURATED) {
        return match factor.trim_start_matches('_').parse().map(CarryScmul) {
            Ok(operation) if spelling(&operation) == name => Ok(operation),
            Ok(operation) => Err(unknown(Some(suggest(&spelling(&operation))))),
            Err(_) => Err(unknown(Some(format!("N is from 0 to 2^64 - 1, as in `{SCMUL}121666`")))),
        };
    }
    if let Some(operation) = known.iter().find(|operation| spelling(operation) == name) {
        return Ok(operation.clone());
    }
    if name.starts_with(|first: char| first.is_ascii_digit() || "+-*^(".contains(first)) {
        return Err(unknown(Some("check the number of arguments, and quote a prime that has spaces".into())));
    }
    let spellings: Vec<String> = known.iter().map(spelling).collect();
    let spellings: Vec<&str> = spellings.iter().map(String::as_str).collect();
    // `set_one` and `mul` are near `one` and `carry_mul`, though many letters away.
    let last_word = |text: &str| text.rsplit('_').next().map(str::to_owned);
    let relative = spellings.iter().copied().find(|spelling| last_word(spelling) == last_word(name));
    Err(unknown(nearest(name, &spellings).or(relative).map(suggest)))
}
