//! Runs a function on the processor and tells whether it keeps its contract, without using the checker.

use dashu_int::ops::{BitTest, RemEuclid};
use dashu_int::{IBig, UBig};
use fastrand::Rng;
use limbsmith_ir::formula::{Arrangement, Kind, Storage};
use limbsmith_ir::kernel::{Access, ParamKind};
use limbsmith_ir::{Formula, Image, Layout, Operation};
use limbsmith_measure::Executable;

use crate::sandbox::{call, holds_in_child, steps};

/// The arena is the callee's stack, with the arguments above it. These are indexes of its words.
const STACK_TOP: usize = 256;
const FIRST_BUFFER: usize = 288;
const BUFFER_STRIDE: usize = 32;
const ARENA_LEN: usize = FIRST_BUFFER + 4 * BUFFER_STRIDE;

/// One call, and what it must give.
pub struct Trial {
    arena: Vec<u64>,
    stack_top: usize,
    /// For each parameter, where its buffer starts or else its value.
    args: Vec<Result<usize, u64>>,
    /// The offset in bytes of each limb of each output, and the residue that its sum must have.
    outputs: Vec<(Vec<usize>, UBig)>,
    result: Option<bool>,
}

/// The limb at an offset in bytes.
fn read(layout: &Layout, arena: &[u64], offset: usize) -> u64 {
    arena[offset / 8] >> (offset % 8 * 8) & u64::MAX >> (64 - layout.word.bits())
}

fn write(layout: &Layout, arena: &mut [u64], offset: usize, limb: u64) {
    arena[offset / 8] ^= (read(layout, arena, offset) ^ limb) << (offset % 8 * 8);
}

fn sum(layout: &Layout, limbs: &[u64]) -> UBig {
    layout.limbs.iter().zip(limbs).map(|(limb, &word)| UBig::from(word) << limb.shift as usize).sum()
}

fn is_valid(layout: &Layout, limbs: &[u64]) -> bool {
    layout.limbs.iter().zip(limbs).all(|(limb, &word)| word <= limb.max)
        && sum(layout, limbs) <= layout.max_sum
}

/// A valid element whose limbs are often at a boundary, or next to the prime's or the greatest element's.
fn element(layout: &Layout, rng: &mut Rng) -> Vec<u64> {
    let zero = UBig::ZERO;
    loop {
        let near = rng.choice([&zero, &layout.prime, &layout.max_sum]).unwrap();
        let wild = rng.choice([0.0, 0.3, 1.0]).unwrap();
        let mut limb = |shift: u32, max: u64| {
            let bound = max.min(u64::try_from(&layout.max_sum >> shift as usize).unwrap_or(max));
            let choices = [
                0,
                1,
                bound,
                bound.saturating_sub(1),
                bound / 2,
                bound / 2 + 1,
                rng.u64(..=bound),
                rng.u64(..=bound),
            ];
            let close = u64::try_from((near >> shift as usize) & UBig::from(u64::MAX)).unwrap();
            let close = if shift == 0 { close.wrapping_add_signed(rng.i64(-2..=2)) } else { close };
            if rng.f64() < wild { rng.choice(choices).unwrap() } else { close }
        };
        let limbs: Vec<u64> = layout.limbs.iter().map(|each| limb(each.shift, each.max)).collect();
        if is_valid(layout, &limbs) {
            return limbs;
        }
    }
}

/// The sums of the outputs modulo the prime, and the result, from the sums of the inputs.
fn expected(layout: &Layout, operation: Operation, inputs: &[IBig], cond: bool) -> (Vec<IBig>, Option<bool>) {
    let p = IBig::from(layout.prime.clone());
    let halve = |x: IBig| if x.bit(0) { (x + &p) >> 1 } else { x >> 1 };
    let (a, b) = (inputs[0].clone(), inputs[inputs.len() - 1].clone());
    let (chosen, other) = if cond { (a.clone(), b.clone()) } else { (b.clone(), a.clone()) };
    let output = match operation {
        Operation::Add => a + b,
        Operation::Sub => a - b,
        Operation::Mul | Operation::Square => (0..layout.montgomery_bits).fold(a * b, |x, _| halve(x)),
        Operation::Neg => -a,
        Operation::Half => halve(a),
        Operation::Select => chosen,
        Operation::Swap => return (vec![other, chosen], None),
        Operation::Equal => return (vec![], Some(((a - b) % p).is_zero())),
        Operation::IsZero => return (vec![], Some((a % p).is_zero())),
        _ => panic!("{operation:?} has no machine code to judge"),
    };
    (vec![output], None)
}

impl Trial {
    /// Arguments alias in about half of the trials.
    pub fn random(layout: &Layout, operation: Operation, rng: &mut Rng) -> Self {
        let mut arena: Vec<u64> = (0..ARENA_LEN).map(|_| rng.u64(..)).collect();
        for start in (FIRST_BUFFER..ARENA_LEN).step_by(BUFFER_STRIDE) {
            arena[start..][..layout.limbs.len()].copy_from_slice(&element(layout, rng));
        }
        let (cond, aliased) = (rng.bool(), rng.bool());
        let (mut args, mut inputs, mut starts) = (vec![], vec![], vec![]);
        for (index, param) in operation.params(layout).iter().enumerate() {
            let ParamKind::Words { access, .. } = param.kind else {
                args.push(Err(rng.u64(..) << 32 | u64::from(cond)));
                continue;
            };
            let start = FIRST_BUFFER + BUFFER_STRIDE * if aliased { rng.usize(..2) } else { index };
            args.push(Ok(start));
            inputs.extend((access != Access::Out).then(|| IBig::from(sum(layout, &arena[start..]))));
            starts.extend((access != Access::In).then_some(start));
        }
        let (values, result) = expected(layout, operation, &inputs, cond);
        let residues = values.into_iter().map(|value| value.rem_euclid(IBig::from(layout.prime.clone())));
        let cells = |start: usize| (start..start + layout.limbs.len()).map(|word| 8 * word).collect();
        let outputs = starts.into_iter().map(cells).zip(residues).collect();
        Self { arena, stack_top: STACK_TOP, args, outputs, result }
    }

    /// For code with this much stack. About half of the outputs are inputs too, if the storage allows it.
    pub fn of_formula(storage: &Storage, formula: &Formula, stack_bytes: u32, rng: &mut Rng) -> Self {
        let Storage { lanes, inputs: given, outputs: wanted } = storage;
        let (p, params) = (&given.layout.prime, formula.outputs.len() + formula.inputs.len());
        let stack_top = STACK_TOP + 2 * stack_bytes.div_ceil(16) as usize;
        let stride = 2 * lanes * given.layout.limbs.len().max(wanted.layout.limbs.len()) + 4;
        let start = |param: usize| stack_top + params + param * stride;
        let mut arena: Vec<u64> = (0..start(params)).map(|_| rng.u64(..)).collect();
        let cells = |side: &Arrangement, start: usize, count: usize, index: usize, lane: usize| {
            let len = side.layout.limbs.len();
            let cell = |limb| match side.interleaved {
                true => (index * len + limb) * lanes + lane,
                false => (lane * count + index) * len + limb,
            };
            Vec::from_iter((0..len).map(|limb| 8 * start + side.layout.word.bytes() * cell(limb)))
        };
        let halve = |x: UBig, _| if x.bit(0) { (x + p) >> 1 } else { x >> 1 };
        let unscale = (0..given.layout.montgomery_bits).fold(UBig::ONE, halve);

        let mut args = Vec::from_iter((0..params).map(|param| Ok(start(param))));
        let mut inputs = vec![Vec::new(); *lanes];
        for (param, input) in (formula.outputs.len()..).zip(&formula.inputs) {
            let Kind::Elements(count) = input.kind else {
                let bits = rng.u64(..1 << lanes);
                args[param] = Err(rng.u64(..) << 32 | bits);
                (0..*lanes).for_each(|lane| inputs[lane].push((bits >> lane & 1).into()));
                continue;
            };
            for (lane, index) in (0..*lanes).flat_map(|lane| (0..count).map(move |index| (lane, index))) {
                let limbs = element(&given.layout, rng);
                for (offset, &limb) in cells(given, start(param), count, index, lane).into_iter().zip(&limbs)
                {
                    write(&given.layout, &mut arena, offset, limb);
                }
                inputs[lane].push(sum(&given.layout, &limbs) * &unscale);
            }
            if !storage.converts() && rng.bool() {
                args[rng.usize(..formula.outputs.len())] = Ok(start(param));
            }
        }
        let mut outputs = Vec::new();
        for (lane, values) in inputs.iter().map(|inputs| formula.run(p, inputs)).enumerate() {
            for (output, start) in formula.outputs.iter().zip(&args) {
                outputs.extend(output.values.iter().enumerate().map(|(index, &value)| {
                    let residue = (&values[value] << wanted.layout.montgomery_bits as usize) % p;
                    (cells(wanted, start.unwrap(), output.values.len(), index, lane), residue)
                }));
            }
        }
        Self { arena, stack_top, args, outputs, result: None }
    }

    /// Whether the call gives the right outputs, keeps its registers and changes no other memory.
    fn passes(
        &self,
        layout: &Layout,
        image: &Image,
        entry: *const u8,
        arena: &mut [u64],
        traced: bool,
    ) -> bool {
        arena.copy_from_slice(&self.arena);
        let (base, mut args) = (arena.as_ptr(), [0x0bad_0bad_0bad_0bad; 6]);
        for (slot, arg) in args.iter_mut().chain(&mut arena[self.stack_top..]).zip(&self.args) {
            *slot = arg.map_or_else(|value| value, |start| base.wrapping_add(start) as u64);
        }
        let mut allowed = arena.to_vec();
        let stack = arena.as_mut_ptr().wrapping_add(self.stack_top);
        // SAFETY: this is a child process that exists only to run the code.
        let Some(result) = (unsafe { call(entry, args, stack, traced) }) else { return false };
        let frame = self.stack_top - 1 - image.stack_bytes.div_ceil(8) as usize..self.stack_top;
        allowed[frame.clone()].copy_from_slice(&arena[frame]);
        let holds = |(cells, residue): &(Vec<usize>, UBig)| {
            let limbs = Vec::from_iter(cells.iter().map(|&offset| read(layout, arena, offset)));
            cells.iter().zip(&limbs).for_each(|(&offset, &limb)| write(layout, &mut allowed, offset, limb));
            is_valid(layout, &limbs) && sum(layout, &limbs) % &layout.prime == *residue
        };
        self.outputs.iter().all(holds)
            && self.result.is_none_or(|wanted| result == u32::from(wanted))
            && *arena == allowed
    }
}

/// Whether the function passes every trial, and runs equally many instructions on the first few. `layout` is that of
/// its outputs.
pub fn behaves(layout: &Layout, image: &Image, trials: &[Trial]) -> bool {
    const TRACED: usize = 24;
    let code = Executable::new(&image.bytes).unwrap();
    let mut arena = trials[0].arena.clone();
    holds_in_child(|| {
        let mut length = None;
        trials.iter().enumerate().all(|(index, trial)| {
            let passes = trial.passes(layout, image, code.entry(), &mut arena, index < TRACED);
            let steps = steps();
            passes && (index >= TRACED || steps > 0 && *length.get_or_insert(steps) == steps)
        })
    })
}
