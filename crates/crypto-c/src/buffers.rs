//! Makes slices of C's pointers, refusing those that are plainly wrong.

use std::slice;

use crate::status::{Failure, Result, require};

#[inline]
fn check<T>(start: *const T, len: usize) -> Result {
    require(len == 0 || (!start.is_null() && start.is_aligned()), Failure::Argument)?;
    require(len <= isize::MAX as usize / size_of::<T>(), Failure::TooLong)
}

#[inline]
pub unsafe fn input<'a, T>(start: *const T, len: usize) -> Result<&'a [T]> {
    check(start, len)?;
    Ok(if len == 0 { &[] } else { slice::from_raw_parts(start, len) })
}

#[inline]
pub unsafe fn array<'a, const N: usize>(start: *const u8) -> Result<&'a [u8; N]> {
    start.cast::<[u8; N]>().as_ref().ok_or(Failure::Argument)
}

/// Writes a result of any length. `*len` is the room on entry, and then the result's length.
pub unsafe fn deliver(result: &[u8], out: *mut u8, len: *mut usize) -> Result {
    require(!len.is_null() && len.is_aligned(), Failure::Argument)?;
    require(len.replace(result.len()) >= result.len(), Failure::Length)?;
    Output::new(out, result.len())?.write(result)
}

/// Where a result goes. It is not yet a reference, as inputs may lie in it.
pub struct Output {
    start: *mut u8,
    len: usize,
}

impl Output {
    #[inline]
    pub fn new(start: *mut u8, len: usize) -> Result<Self> {
        check(start, len)?;
        Ok(Self { start, len })
    }

    #[inline]
    pub fn apart_from<T>(&self, input: &[T]) -> Result {
        let (ours, theirs) = (self.start.addr(), input.as_ptr().addr());
        let overlap = theirs.wrapping_sub(ours) < self.len || ours.wrapping_sub(theirs) < size_of_val(input);
        require(!overlap || self.len == 0 || input.is_empty(), Failure::Argument)
    }

    /// No input that overlaps it may be used afterwards.
    #[inline]
    pub unsafe fn into_slice<'a>(self) -> &'a mut [u8] {
        if self.len == 0 { &mut [] } else { slice::from_raw_parts_mut(self.start, self.len) }
    }

    /// Takes a result of exactly its length.
    #[inline]
    pub unsafe fn write(self, result: &[u8]) -> Result {
        require(result.len() == self.len, Failure::Length)?;
        self.into_slice().copy_from_slice(result);
        Ok(())
    }

    /// The output, starting with as much of the message as fits. The message starts where it does, or lies apart.
    #[inline]
    pub unsafe fn holding<'a>(self, message: *const u8, len: usize) -> Result<&'a mut [u8]> {
        if std::ptr::eq(self.start, message) {
            return Ok(self.into_slice());
        }
        let message = input(message, len)?;
        self.apart_from(message)?;
        let out = self.into_slice();
        let len = len.min(out.len());
        out[..len].copy_from_slice(&message[..len]);
        Ok(out)
    }
}
