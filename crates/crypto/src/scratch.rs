//! The arrays that generated programs keep on the stack. Only the cells in use cost time.

use core::mem::MaybeUninit;

use crate::secret::Flat;

/// Keeps what `work` puts on the stack from lying under the caller's other calls, as it would if it were inlined.
#[inline(never)]
pub(crate) fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Room for `N` cells. It starts at a cache line, so that no load of a vector spans two.
#[repr(C, align(64))]
pub(crate) struct Room<T, const N: usize>(MaybeUninit<[T; N]>);

impl<T: Flat, const N: usize> Room<T, N> {
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// Sets the first `len` cells to zero, and points to them.
    ///
    /// # Safety
    ///
    /// `len` must be at most `N`.
    #[inline(always)]
    pub(crate) unsafe fn zeros(&mut self, len: usize) -> *mut T {
        debug_assert!(len <= N);
        let cells = self.0.as_mut_ptr().cast::<T>();
        // SAFETY: there is room for these cells.
        unsafe { cells.write_bytes(0, len) };
        cells
    }
}

/// Sets `len` cells to zero, by writes that the compiler must keep.
///
/// # Safety
///
/// They must be cells that [`Room::zeros`] has given.
#[inline(always)]
pub(crate) unsafe fn wipe<T: Flat>(cells: *mut T, len: usize) {
    // SAFETY: the cells are initialised, and nothing else refers to them now.
    zeroize::zeroize_bytes(unsafe { core::slice::from_raw_parts_mut(cells.cast(), len * size_of::<T>()) });
}
