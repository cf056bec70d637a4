//! Makes a processor without AVX-512 seem to have it, by two signals and with no help from the library.

use std::arch::asm;
use std::arch::x86_64::{__cpuid_count, _xgetbv};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::{LazyLock, Mutex};

use libc::{
    REG_EFL, REG_R8, REG_RAX, REG_RBP, REG_RBX, REG_RCX, REG_RDI, REG_RDX, REG_RIP, REG_RSI, REG_RSP,
    mcontext_t,
};
use limbsmith_checker::model::meaning::{FLAGS, LANES, PC, REGISTERS};

use crate::machine::{Machine, Values};

const TRAP_FLAG: i32 = 1 << 8;
/// The positions in `rflags` of the model's flags.
const FLAG_BITS: [u32; 4] = [0, 6, 7, 11];

/// In leaf 7 of `cpuid`: AVX-512 F, DQ, IFMA, BW and VL, and then VAES and VPCLMULQDQ.
const LEAF7_EBX: u32 = 1 << 16 | 1 << 17 | 1 << 21 | 1 << 30 | 1 << 31;
const LEAF7_ECX: u32 = 1 << 9 | 1 << 10;
/// In XCR0: the system saves the opmasks, and 32 vectors of 512 bits.
const SAVES_ZMM: u64 = 0b1110_0000;

/// In words, where `xsave` puts each xmm register, the set of parts that are not all zeros, and each upper half of a ymm.
const SAVED_XMM: usize = 20;
const SAVED_PARTS: usize = 64;
const SAVED_YMM: usize = 72;

/// The machine, and how many calls it has finished. No kernel runs while this is locked.
static MODEL: LazyLock<Mutex<(Machine, usize)>> = LazyLock::new(Mutex::default);

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// Runs `work` with a handler for a signal. That has a stack of its own, as a kernel writes below `rsp`.
fn handling<T>(signal: c_int, handler: Handler, work: impl FnOnce() -> T) -> T {
    // It is never freed, since a panic would leave it in use.
    thread_local!(static STACK: *mut [u8] = Box::into_raw(vec![0; 1 << 20].into_boxed_slice()));
    let stack = STACK.with(|stack| libc::stack_t { ss_sp: stack.cast(), ss_flags: 0, ss_size: stack.len() });
    // SAFETY: the handler has the signature that SA_SIGINFO asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        assert_eq!(libc::sigaltstack(&stack, null_mut()), 0);
        assert_eq!(libc::sigaction(signal, &action, null_mut()), 0);
    }
    let result = work();
    // SAFETY: the default action is always sound.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
    result
}

/// Runs `work` one instruction at a time, with AVX-512 in the answers of `cpuid` and `xgetbv`.
pub fn claiming_avx512<T>(work: impl FnOnce() -> T) -> T {
    handling(libc::SIGTRAP, before_instruction, || {
        // SAFETY: the handler takes each trap.
        unsafe { asm!("pushfq", "or qword ptr [rsp], {}", "popfq", const TRAP_FLAG) };
        let result = work();
        // SAFETY: this only ends them.
        unsafe { asm!("pushfq", "and qword ptr [rsp], {}", "popfq", const !TRAP_FLAG) };
        result
    })
}

extern "C" fn before_instruction(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the context is ours until we return.
    let saved = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
    let [rax, rbx, rcx, rdx, rip] = [REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RIP].map(|slot| slot as usize);
    // SAFETY: code can be read, and the processor was about to run the instruction that is run for it.
    unsafe {
        loop {
            match *(saved[rip] as *const [u8; 3]) {
                [0x0f, 0xa2, _] => {
                    let (leaf, subleaf) = (saved[rax] as u32, saved[rcx] as u32);
                    let (real, more) = (__cpuid_count(leaf, subleaf), u32::from((leaf, subleaf) == (7, 0)));
                    let claimed =
                        [real.eax, real.ebx | (more * LEAF7_EBX), real.ecx | (more * LEAF7_ECX), real.edx];
                    [saved[rax], saved[rbx], saved[rcx], saved[rdx]] = claimed.map(i64::from);
                    saved[rip] += 2;
                }
                [0x0f, 0x01, 0xd0] => {
                    let claimed = (_xgetbv(saved[rcx] as u32) | SAVES_ZMM) as i64;
                    (saved[rax], saved[rdx]) = (claimed & 0xffff_ffff, claimed >> 32 & 0xffff_ffff);
                    saved[rip] += 3;
                }
                _ => return,
            }
        }
    }
}

/// Runs `work`, and tells how many calls of kernels the model had to finish.
pub fn with_the_model<T>(work: impl FnOnce() -> T) -> (T, usize) {
    MODEL.lock().unwrap().1 = 0;
    let result = handling(libc::SIGILL, on_refusal, work);
    (result, MODEL.lock().unwrap().1)
}

/// The slot of a general register in a context.
fn slot(register: usize) -> usize {
    let old = [REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI];
    old.get(register).map_or_else(|| REG_R8 as usize + register - 8, |&slot| slot as usize)
}

/// The state that a kernel has reached. The vectors and opmasks that only AVX-512 has hold garbage, but for the upper
/// halves of the first 16, which any instruction of AVX clears.
fn state(context: &mcontext_t) -> Values {
    let word = |slot: usize| i128::from(context.gregs[slot] as u64);
    // SAFETY: on a processor with AVX, Linux saves these parts in the standard form of `xsave`.
    let saved = unsafe { &*context.fpregs.cast::<[u64; SAVED_YMM + 32]>() };
    let lane = |vector: usize, lane: usize| match (vector, lane) {
        (16.., _) => fastrand::u64(..),
        (_, 0..2) if saved[SAVED_PARTS] & 2 != 0 => saved[SAVED_XMM + 2 * vector + lane],
        (_, 2..4) if saved[SAVED_PARTS] & 4 != 0 => saved[SAVED_YMM + 2 * vector + lane - 2],
        _ => 0,
    };
    std::array::from_fn(|place| match place {
        PC => word(REG_RIP as usize),
        REGISTERS..LANES => word(slot(place - REGISTERS)),
        LANES..FLAGS => lane((place - LANES) / 8, (place - LANES) % 8).into(),
        _ => match place.checked_sub(FLAGS).and_then(|flag| FLAG_BITS.get(flag)) {
            Some(bit) => word(REG_EFL as usize) >> bit & 1,
            None => fastrand::bool().into(),
        },
    })
}

/// A caller expects nothing of the flags and vectors, so only the general registers go back.
extern "C" fn on_refusal(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the context is ours until we return.
    let context = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext };
    let (mut values, (machine, calls)) = (state(context), &mut *MODEL.lock().unwrap());
    // SAFETY: the library meant the processor to run this code. A kernel holds no lock, so the handler may allocate.
    unsafe { machine.finish_call(&mut values) };
    *calls += 1;
    context.gregs[REG_RIP as usize] = values[PC] as i64;
    for register in 0..16 {
        context.gregs[slot(register)] = values[REGISTERS + register] as i64;
    }
}
