//! Keeps a Rust value in one of the header's opaque structures.
//!
//! The first word is a mark, and the value lies at the next address that suits it. The mark tells the value's type
//! and offset. So a context is refused if it is wiped, finished, of another kind, or moved out of alignment.

use std::marker::PhantomData;

use crate::status::{Failure, Result, borrow, require};

/// A structure of `WORDS` words that holds a `T`. `KIND` differs from one such type to the next.
#[repr(C)]
pub struct Context<T, const WORDS: usize, const KIND: u8> {
    words: [u64; WORDS],
    value: PhantomData<T>,
}

impl<T, const WORDS: usize, const KIND: u8> Context<T, WORDS, KIND> {
    /// The mark that it has when it is ready, and the place of its value.
    #[inline]
    unsafe fn locate(this: *const Self) -> Result<(u64, *mut T)> {
        const { assert!(align_of::<T>().next_multiple_of(8) + size_of::<T>() <= size_of::<Self>()) };
        require(!this.is_null() && this.is_aligned(), Failure::Argument)?;
        let offset = (this.addr() + 8).next_multiple_of(align_of::<T>()) - this.addr();
        let mark = u64::from_le_bytes([b'L', b'i', b'm', b'b', b's', 0xc7, KIND, offset as u8]);
        Ok((mark, this.byte_add(offset).cast::<T>().cast_mut()))
    }

    #[inline]
    unsafe fn value(this: *const Self) -> Result<*mut T> {
        let (mark, value) = Self::locate(this)?;
        require((*this).words[0] == mark, Failure::Argument)?;
        Ok(value)
    }

    /// After a failure it is wiped, so that a caller who ignores the result cannot go on with an older key.
    #[inline]
    pub unsafe fn init(this: *mut Self, make: impl FnOnce() -> Result<T>) -> Result {
        let (mark, place) = Self::locate(this)?;
        place.write(make().inspect_err(|_| zeroize::zeroize_flat_type(this))?);
        (*this).words[0] = mark;
        Ok(())
    }

    /// The same for a large value, of which the stack then holds one copy and no more.
    #[inline]
    pub unsafe fn init_large<A>(
        this: *mut Self,
        arguments: impl FnOnce() -> Result<A>,
        make: impl FnOnce(A) -> Result<T, library::Error>,
    ) -> Result {
        let (mark, place) = Self::locate(this)?;
        let wipe = |_: &Failure| zeroize::zeroize_flat_type(this);
        let made = make(arguments().inspect_err(wipe)?);
        place.copy_from_nonoverlapping(borrow(&made).inspect_err(wipe)?, 1);
        std::mem::forget(made);
        (*this).words[0] = mark;
        Ok(())
    }

    #[inline]
    pub unsafe fn get<'a>(this: *const Self) -> Result<&'a T> {
        Ok(&*Self::value(this)?)
    }

    #[inline]
    pub unsafe fn get_mut<'a>(this: *mut Self) -> Result<&'a mut T> {
        Ok(&mut *Self::value(this)?)
    }

    /// Moves the value out, and wipes the context.
    #[inline]
    pub unsafe fn take(this: *mut Self) -> Result<T> {
        let value = Self::value(this)?.read();
        zeroize::zeroize_flat_type(this);
        Ok(value)
    }
}
