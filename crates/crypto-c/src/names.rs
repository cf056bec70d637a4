//! Passes names to and from C.

use std::ffi::{CStr, c_char, c_int};
use std::str::FromStr;
use std::sync::OnceLock;

use library::Error;

use crate::status::{Failure, Result, require};

pub unsafe fn name<'a>(start: *const c_char) -> Result<&'a str> {
    require(!start.is_null(), Failure::Argument)?;
    CStr::from_ptr(start).to_str().map_err(|_| Failure::Unknown)
}

pub unsafe fn parse<T: FromStr<Err = Error>>(start: *const c_char) -> Result<T> {
    Ok(name(start)?.parse()?)
}

/// The numbers that the header gives to the algorithms of one kind.
pub struct Numbers<T, const N: usize>(pub [(c_int, T); N]);

impl<T: Copy + PartialEq + FromStr<Err = Error>, const N: usize> Numbers<T, N> {
    #[inline]
    pub fn algorithm(&self, number: c_int) -> Result<T> {
        self.0.iter().find(|entry| entry.0 == number).map(|entry| entry.1).ok_or(Failure::Unknown)
    }

    pub unsafe fn by_name(&self, out: *mut c_int, name: *const c_char) -> Result {
        let algorithm = parse(name)?;
        let entry = self.0.iter().find(|entry| entry.1 == algorithm).ok_or(Failure::Internal)?;
        *out.as_mut().ok_or(Failure::Argument)? = entry.0;
        Ok(())
    }
}

/// A copy of one of the library's few names, which ends in a zero and lasts for ever.
pub fn c_string(name: &'static str) -> *const c_char {
    static COPIES: [OnceLock<[u8; 32]>; 128] = [const { OnceLock::new() }; 128];
    let mut wanted = [0; 32];
    wanted[..31][..name.len()].copy_from_slice(name.as_bytes());
    let mut copies = COPIES.iter().map(|copy| copy.get_or_init(|| wanted));
    copies.find(|&&copy| copy == wanted).expect("there is room for every name").as_ptr().cast()
}
