//! Holds back the signals that end a process, for the moment in which files are half written.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{mem, ptr};

/// Requests to stop. A write past the limit on file size raises `SIGXFSZ`, and then fails in the usual way.
const SIGNALS: [c_int; 5] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGXFSZ];

static RECEIVED: AtomicI32 = AtomicI32::new(0);

extern "C" fn record(signal: c_int) {
    if signal != libc::SIGXFSZ {
        RECEIVED.store(signal, Ordering::Relaxed);
    }
}

/// Installs `action` for `signal`, and returns the one that it replaces.
fn exchange(signal: c_int, action: &libc::sigaction) -> libc::sigaction {
    let mut previous = *action;
    // SAFETY: both pointers are valid, and the action is `record`, which only stores to an atomic, or one
    // that was installed before.
    unsafe { libc::sigaction(signal, action, ptr::from_mut(&mut previous)) };
    previous
}

/// Runs `work` to its end, and only then delivers a signal that arrived meanwhile.
///
/// It installs handlers, because a mask would cover only this thread.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    static HANDLERS: Mutex<()> = Mutex::new(());
    let _exclusive = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: all zeros is an action with no flags and an empty mask.
    let mut recording: libc::sigaction = unsafe { mem::zeroed() };
    recording.sa_sigaction = record as extern "C" fn(c_int) as usize;
    recording.sa_flags = libc::SA_RESTART;

    let previous = SIGNALS.map(|signal| (signal, exchange(signal, &recording)));
    let result = work();
    for (signal, action) in &previous {
        exchange(*signal, action);
    }
    if let signal @ 1.. = RECEIVED.swap(0, Ordering::Relaxed) {
        // SAFETY: raising a signal has no preconditions.
        unsafe { libc::raise(signal) };
    }
    result
}
