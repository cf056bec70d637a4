//! Memory that holds machine code. It is never writable and executable at once.

use std::io;
use std::ptr::{self, NonNull};

/// A private, read-only, executable copy of some bytes, aligned to a page.
#[derive(Debug)]
pub struct Executable {
    start: NonNull<libc::c_void>,
    len: usize,
}

// SAFETY: the mapping is owned by this value and never changes after `new` returns.
unsafe impl Send for Executable {}
// SAFETY: as for `Send`.
unsafe impl Sync for Executable {}

impl Executable {
    /// Maps a copy of `bytes`. Fails if they are empty or the system forbids executable mappings.
    pub fn new(bytes: &[u8]) -> io::Result<Self> {
        let (len, writable) = (bytes.len(), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: an anonymous mapping at an address of the kernel's choice disturbs no other memory.
        let start =
            unsafe { libc::mmap(ptr::null_mut(), len, writable, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0) };
        let start = match NonNull::new(start) {
            Some(start) if start.as_ptr() != libc::MAP_FAILED => start,
            _ => return Err(io::Error::last_os_error()),
        };
        let executable = Self { start, len };
        // SAFETY: the mapping is `len` bytes long, writable, and known to nobody else.
        let status = unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), start.as_ptr().cast(), len);
            libc::mprotect(start.as_ptr(), len, libc::PROT_READ | libc::PROT_EXEC)
        };
        if status == 0 { Ok(executable) } else { Err(io::Error::last_os_error()) }
    }

    /// The address of the first byte. It is valid while `self` lives.
    pub fn entry(&self) -> *const u8 {
        self.start.as_ptr().cast()
    }

    /// Calls the first byte as a C function of up to four word arguments, and returns its result register.
    ///
    /// A function that takes fewer ignores the rest. One that returns an `int` sets only the low 32 bits.
    ///
    /// # Safety
    ///
    /// The bytes must be such a function for this processor, and `args` must meet its requirements.
    #[inline]
    pub unsafe fn call(&self, args: [u64; 4]) -> u64 {
        type Function = unsafe extern "C" fn(u64, u64, u64, u64) -> u64;
        // SAFETY: the mapping is executable, and the caller vouches for what it holds.
        unsafe {
            std::mem::transmute::<*const u8, Function>(self.entry())(args[0], args[1], args[2], args[3])
        }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: this is exactly the mapping that `new` made.
        unsafe { libc::munmap(self.start.as_ptr(), self.len) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn calls_a_function() {
        // lea rax, [rdi + rcx]; ret
        let code = Executable::new(&[0x48, 0x8d, 0x04, 0x0f, 0xc3]).unwrap();
        // SAFETY: the function touches no memory.
        assert_eq!(unsafe { code.call([40, 0, 0, 2]) }, 42);
    }

    #[test]
    fn refuses_no_bytes() {
        assert!(Executable::new(&[]).is_err());
    }
}
