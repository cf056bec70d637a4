//! Times a field's proved machine code, exactly as it was proved, in this process.

use dashu_int::UBig;
use limbsmith_ir::{Layout, Operation};
use limbsmith_measure::{Case, Executable};

use crate::{Error, Field};

/// The operations of the form `out = f(a)` or `out = f(a, b)`, whose results can be fed back.
const CHAINABLE: [Operation; 6] =
    [Operation::Mul, Operation::Square, Operation::Add, Operation::Sub, Operation::Neg, Operation::Half];
/// How many independent chains the throughput is measured on.
const CHAINS: usize = 8;
const ROUNDS: usize = 1001;

/// The cost of one operation, in core cycles per call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// What was timed.
    pub operation: Operation,
    /// When each call waits for the result of the one before.
    pub latency: f64,
    /// When calls are independent.
    pub throughput: f64,
}

/// The most limbs that can be timed.
const MAX_LIMBS: usize = 72;

/// Room for an element, which starts a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Element([u64; MAX_LIMBS]);

/// Measures each arithmetic operation that has machine code. The figures are medians.
pub fn bench(field: &Field) -> Result<Vec<Timing>, Error> {
    if !limbsmith_measure::runs_generated_code() {
        return Err(Error::input("this processor cannot run the machine code")
            .note("it needs x86-64 with BMI2 and ADX"));
    }
    if field.proved().layout().limbs.len() > MAX_LIMBS {
        return Err(Error::input(format!("cannot time a field of more than {MAX_LIMBS} limbs")));
    }
    let mut loaded = Vec::new();
    for operation in CHAINABLE {
        let mut images = field.proved().functions().iter().filter_map(|function| function.machine.as_ref());
        if let Some(image) = images.find(|image| image.operation() == operation) {
            let code = Executable::new(&image.code().bytes)
                .map_err(|cause| Error::input(format!("cannot map executable memory: {cause}")))?;
            loaded.push((operation, code));
        }
    }
    if loaded.is_empty() {
        return Err(Error::input("this field has no machine code to time"));
    }
    let value = some_element(field.proved().layout());
    let mut cases: Vec<Case> =
        loaded.iter().flat_map(|(_, code)| [1, CHAINS].map(|chains| case(code, value, chains))).collect();
    let costs =
        limbsmith_measure::measure(&mut cases, ROUNDS).map_err(|cause| Error::input(cause.to_string()))?;
    let timings = loaded.iter().zip(costs.chunks(2));
    Ok(timings
        .map(|(&(operation, _), costs)| Timing {
            operation,
            latency: costs[0].median,
            throughput: costs[1].median,
        })
        .collect())
}

/// A valid element. Which one does not matter, as the code takes the same time for all.
fn some_element(layout: &Layout) -> Element {
    let sum: UBig = &layout.max_sum / 3u8;
    let mut element = Element([0; MAX_LIMBS]);
    for (word, limb) in element.0.iter_mut().zip(&layout.limbs) {
        *word = ((&sum >> limb.shift as usize) & u64::MAX).min(limb.max);
    }
    element
}

/// Repeats `x = f(x, value)` on a number of separate `x`.
fn case(code: &Executable, value: Element, chains: usize) -> Case<'_> {
    let mut slots = [value; CHAINS];
    let slot_of_call: [usize; CHAINS] = std::array::from_fn(|call| call % chains);
    Case::new(CHAINS as u32, move |iterations| {
        let first = slots.as_mut_ptr();
        let addresses = slot_of_call.map(|slot| first.wrapping_add(slot) as u64);
        for _ in 0..iterations {
            for x in addresses {
                // SAFETY: the code is proved to touch only its arguments, which are whole elements, and its
                // stack frame, and the processor has its instructions.
                unsafe { code.call([x, x, &raw const value as u64, 0]) };
            }
        }
    })
}
