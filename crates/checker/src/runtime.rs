//! Calls `respond` in `lean/Linked.lean`, through `shim.c`.

use std::ffi::{c_int, c_void};
use std::io;
use std::sync::Once;

/// Structural recursion over a list is not always a loop, so the stack grows with the request. Untouched
/// pages cost no memory, but do count against a limit on address space.
fn stack_bytes(request_len: usize) -> usize {
    ((16 << 20) + 64 * request_len).min(256 << 20)
}

unsafe extern "C" {
    fn limbsmith_lean_start() -> c_int;
    fn limbsmith_lean_enter_thread();
    fn limbsmith_lean_leave_thread();
    fn limbsmith_lean_call(
        request: *const u8,
        len: usize,
        sink: unsafe extern "C" fn(*mut c_void, *const u8, usize),
        context: *mut c_void,
    );
}

unsafe extern "C" fn append(context: *mut c_void, data: *const u8, len: usize) {
    // SAFETY: `call` passes a `Vec<u8>` as the context, and the shim passes `len` live bytes.
    unsafe { (*context.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(data, len)) }
}

/// Answers one request, on a thread that is known to Lean's runtime.
fn call(request: &[u8]) -> Vec<u8> {
    let mut reply = Vec::<u8>::new();
    // SAFETY: `serve_all` has started the runtime and entered this thread; both buffers outlive the call.
    unsafe { limbsmith_lean_call(request.as_ptr(), request.len(), append, (&raw mut reply).cast()) };
    reply
}

/// Answers requests in order. May be called from any number of threads, and fails if it cannot start one.
pub fn serve_all(requests: &[Vec<u8>]) -> io::Result<Vec<Vec<u8>>> {
    static START: Once = Once::new();
    // SAFETY: runs once, before any other call into the runtime.
    START.call_once(|| assert_eq!(unsafe { limbsmith_lean_start() }, 0, "cannot start Lean's runtime"));
    let work = || {
        // SAFETY: the runtime has started, and this thread is new.
        unsafe { limbsmith_lean_enter_thread() };
        let replies = requests.iter().map(|request| call(request)).collect();
        // SAFETY: the thread was entered above, and holds no object of Lean's.
        unsafe { limbsmith_lean_leave_thread() };
        replies
    };
    let stack = stack_bytes(requests.iter().map(Vec::len).max().unwrap_or(0));
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, work)?;
        Ok(thread.join().expect("the checker panicked"))
    })
}
