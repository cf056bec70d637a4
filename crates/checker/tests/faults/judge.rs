//! Runs a function on the processor and tells whether it keeps its contract, without using the checker.
//!
//! The code runs in a child process, since a mutant may crash or loop.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashu_int::ops::{BitTest, RemEuclid};
use dashu_int::{IBig, UBig};
use fastrand::Rng;
use limbsmith_ir::kernel::{Access, ParamKind};
use limbsmith_ir::{Image, Layout, Operation};
use limbsmith_measure::Executable;

/// The arena is the callee's stack, with the arguments above it. These are indexes of its words.
const STACK_TOP: usize = 256;
const FIRST_BUFFER: usize = 288;
const BUFFER_STRIDE: usize = 32;
const ARENA_LEN: usize = FIRST_BUFFER + 4 * BUFFER_STRIDE;

/// One call, and what it must give.
pub struct Trial {
    arena: Vec<u64>,
    /// For each parameter, where its buffer starts or else its value.
    args: Vec<Result<usize, u64>>,
    /// Where each output starts, and the residue that its sum must have.
    outputs: Vec<(usize, UBig)>,
    result: Option<bool>,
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
            let choices =
                [0, 1, bound, bound - 1, bound / 2, bound / 2 + 1, rng.u64(..=bound), rng.u64(..=bound)];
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
        Self { arena, args, outputs: starts.into_iter().zip(residues).collect(), result }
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
        let base = arena.as_mut_ptr();
        let mut args = [0x0bad_0bad_0bad_0bad; 4];
        for (slot, arg) in args.iter_mut().zip(&self.args) {
            *slot = arg.map_or_else(|value| value, |start| base.wrapping_add(start) as u64);
        }
        // SAFETY: this is a child process that exists only to run the code.
        let Some(result) = (unsafe { call(entry, args, base.wrapping_add(STACK_TOP), traced) }) else {
            return false;
        };
        let len = layout.limbs.len();
        let frame = STACK_TOP - 1 - image.stack_bytes.div_ceil(8) as usize..STACK_TOP;
        let may_change =
            |i| frame.contains(&i) || self.outputs.iter().any(|(at, _)| (*at..at + len).contains(&i));
        let holds = |(at, residue): &(usize, UBig)| {
            is_valid(layout, &arena[*at..]) && sum(layout, &arena[*at..]) % &layout.prime == *residue
        };
        self.outputs.iter().all(holds)
            && self.result.is_none_or(|wanted| result == u32::from(wanted))
            && (0..ARENA_LEN).all(|i| arena[i] == self.arena[i] || may_change(i))
    }
}

static OWN_STACK: AtomicU64 = AtomicU64::new(0);

/// Calls `entry` on another stack. `None` if it fails to keep a callee-saved register or `rsp`.
unsafe fn call(entry: *const u8, args: [u64; 4], stack: *mut u64, traced: bool) -> Option<u32> {
    let (result, rbx, rbp, rsp): (u64, u64, u64, *mut u64);
    let mut saved =
        [0x1212_5a5a_1212_5a5a_u64, 0x1313_5a5a_1313_5a5a, 0x1414_5a5a_1414_5a5a, 0x1515_5a5a_1515_5a5a];
    let before = saved;
    // SAFETY: every register is declared or restored, and the trap flag is cleared again.
    unsafe {
        std::arch::asm!(
            "push rbx", "push rbp", "mov [rip + {own}], rsp",
            "mov rbx, -0x5eed03", "mov rbp, -0x5eed05",
            "push r9", "popfq", "mov rsp, r8", "call r10",
            "mov r8, rsp", "mov rsp, [rip + {own}]", "push 0", "popfq",
            "mov r9, rbx", "mov r10, rbp", "pop rbp", "pop rbx",
            own = sym OWN_STACK,
            in("rdi") args[0], in("rsi") args[1], in("rdx") args[2], in("rcx") args[3],
            inout("r8") stack => rsp, inout("r9") u64::from(traced) << 8 => rbx, inout("r10") entry => rbp,
            inout("r12") saved[0], inout("r13") saved[1], inout("r14") saved[2], inout("r15") saved[3],
            lateout("rax") result, clobber_abi("sysv64"),
        );
    }
    (saved == before && (rbx as i64, rbp as i64, rsp) == (-0x5eed03, -0x5eed05, stack))
        .then_some(result as u32)
}

/// How many instructions have run with the trap flag set.
static STEPS: AtomicU64 = AtomicU64::new(0);

extern "C" fn count_step(_: c_int, _: *mut libc::siginfo_t, _: *mut c_void) {
    STEPS.fetch_add(1, Relaxed);
}

/// Has `count_step` handle traps, and makes a crash or a loop end the process quietly.
unsafe fn prepare_child() {
    let stack = vec![0u8; 1 << 18].leak();
    let stack = libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
    // SAFETY: the stack is never freed, and the handler has the signature that SA_SIGINFO asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = count_step as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaltstack(&stack, std::ptr::null_mut());
        libc::sigaction(libc::SIGTRAP, &action, std::ptr::null_mut());
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        libc::setrlimit(libc::RLIMIT_CPU, &libc::rlimit { rlim_cur: 20, rlim_max: 20 });
    }
}

/// Whether the function passes every trial, and runs equally many instructions on the first few.
pub fn behaves(layout: &Layout, image: &Image, trials: &[Trial]) -> bool {
    const TRACED: usize = 24;
    let code = Executable::new(&image.bytes).unwrap();
    let mut arena = vec![0; ARENA_LEN];
    // SAFETY: the child uses only the allocator, which the C library keeps usable after a fork, and leaves
    // by `_exit`.
    unsafe {
        let child = libc::fork();
        assert!(child >= 0, "cannot fork");
        if child == 0 {
            prepare_child();
            let mut length = None;
            let good = trials.iter().enumerate().all(|(index, trial)| {
                let passes = trial.passes(layout, image, code.entry(), &mut arena, index < TRACED);
                let steps = STEPS.swap(0, Relaxed);
                passes && (index >= TRACED || steps > 0 && *length.get_or_insert(steps) == steps)
            });
            libc::_exit(c_int::from(!good));
        }
        let mut status = 0;
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        status == 0
    }
}
