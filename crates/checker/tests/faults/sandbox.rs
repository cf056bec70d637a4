//! Runs machine code in a child process, since a mutant may crash or loop.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static OWN_STACK: AtomicU64 = AtomicU64::new(0);

/// Calls `entry` on another stack. `None` if it fails to keep a callee-saved register or `rsp`.
pub unsafe fn call(entry: *const u8, args: [u64; 6], stack: *mut u64, traced: bool) -> Option<u32> {
    let (result, rbx, rbp, rsp): (u64, u64, u64, *mut u64);
    let mut saved =
        [0x1212_5a5a_1212_5a5a_u64, 0x1313_5a5a_1313_5a5a, 0x1414_5a5a_1414_5a5a, 0x1515_5a5a_1515_5a5a];
    let before = saved;
    // SAFETY: every register is declared or restored, and the trap flag is cleared again.
    unsafe {
        std::arch::asm!(
            "push rbx", "push rbp", "mov [rip + {own}], rsp",
            "mov rbx, -0x5eed03", "mov rbp, -0x5eed05",
            "push rax", "popfq", "mov rsp, r11", "call r10",
            "mov r8, rsp", "mov rsp, [rip + {own}]", "push 0", "popfq",
            "mov r9, rbx", "mov r10, rbp", "pop rbp", "pop rbx",
            own = sym OWN_STACK,
            in("rdi") args[0], in("rsi") args[1], in("rdx") args[2], in("rcx") args[3],
            inout("r8") args[4] => rsp, inout("r9") args[5] => rbx, in("r11") stack, inout("r10") entry => rbp,
            inout("r12") saved[0], inout("r13") saved[1], inout("r14") saved[2], inout("r15") saved[3],
            inout("rax") u64::from(traced) << 8 => result, clobber_abi("sysv64"),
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

/// How many instructions have been traced since it was last asked.
pub fn steps() -> u64 {
    STEPS.swap(0, Relaxed)
}

/// Whether `test` holds in a child process, which may use [`call`]. It may take no lock but the allocator's.
pub fn holds_in_child(test: impl FnOnce() -> bool) -> bool {
    // SAFETY: the child uses only the allocator, which the C library keeps usable after a fork, and leaves
    // by `_exit`.
    unsafe {
        let child = libc::fork();
        assert!(child >= 0, "cannot fork");
        if child == 0 {
            prepare_child();
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(test));
            libc::_exit(c_int::from(!outcome.unwrap_or(false)));
        }
        let mut status = 0;
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        status == 0
    }
}
