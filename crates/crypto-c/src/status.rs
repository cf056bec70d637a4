//! Turns errors and panics into the header's results.

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use library::Error;

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    Unauthentic = -1,
    Length = -2,
    TooLong = -3,
    Unknown = -4,
    Unsupported = -5,
    Argument = -6,
    Internal = -7,
    Key = -8,
    Encoding = -9,
    EvenModulus = -10,
    Randomness = -11,
    Encrypted = -12,
    Exhausted = -13,
    Fault = -14,
    NoInverse = -15,
}

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Unauthentic => Self::Unauthentic,
            Error::InvalidLength => Self::Length,
            Error::TooLong => Self::TooLong,
            Error::UnknownName => Self::Unknown,
            Error::Unsupported => Self::Unsupported,
            Error::InvalidKey => Self::Key,
            Error::InvalidEncoding => Self::Encoding,
            Error::EvenModulus => Self::EvenModulus,
            Error::NoRandomness => Self::Randomness,
            Error::EncryptedKey => Self::Encrypted,
            Error::Exhausted => Self::Exhausted,
            Error::Fault => Self::Fault,
            _ => Self::Internal,
        }
    }
}

pub fn require(condition: bool, otherwise: Failure) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Reaches a large result where it lies. `?` would move it, which takes its size in stack again.
#[inline]
pub fn borrow<T>(result: &Result<T, Error>) -> Result<&T> {
    result.as_ref().map_err(|&error| error.into())
}

/// Runs the body of a function that returns `int`.
#[inline]
pub fn status(body: impl FnOnce() -> Result) -> c_int {
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Failure::Internal)) {
        Ok(()) => 0,
        Err(failure) => failure as c_int,
    }
}

/// The same, for a body that moves a secret. A move leaves a copy that no drop wipes, so this wipes `DEPTH` bytes of
/// the stack afterwards. Frames vary with the compiler, so `DEPTH` should be half as much again as the body takes, as
/// far as the header's limits allow.
#[inline]
pub fn scrubbed<const DEPTH: usize>(body: impl FnOnce() -> Result) -> c_int {
    #[inline(never)]
    fn in_own_frame(body: impl FnOnce() -> Result) -> c_int {
        status(body)
    }
    let result = in_own_frame(body);
    zeroize::zeroize_stack::<DEPTH>();
    result
}

/// Runs the body of a function that has no way to report a failure. To return would pass off garbage as its output.
#[inline]
pub fn or_abort(body: impl FnOnce() -> Result) {
    abort_on_failure(status(body));
}

/// The same, for a body that has already run.
#[inline]
pub fn abort_on_failure(result: c_int) {
    if result != 0 {
        abort(result);
    }
}

#[cold]
fn abort(result: c_int) -> ! {
    eprintln!("limbsmith_crypto: {}", text(result).to_string_lossy());
    std::process::abort()
}

fn text(result: c_int) -> &'static std::ffi::CStr {
    let texts = [
        (Failure::Unauthentic, c"the tag or signature does not match"),
        (Failure::Length, c"a key, tag or output has the wrong length"),
        (Failure::TooLong, c"the data passes the algorithm's limit"),
        (Failure::Unknown, c"there is no such algorithm, primitive or path"),
        (Failure::Unsupported, c"the processor or the algorithm does not support this"),
        (Failure::Argument, c"a pointer is null, buffers overlap, or a context is not ready"),
        (Failure::Internal, c"the library has a bug"),
        (Failure::Key, c"the key is not valid for this algorithm"),
        (Failure::Encoding, c"the encoding is damaged or not canonical"),
        (Failure::EvenModulus, c"the modulus is even"),
        (Failure::Randomness, c"there is no source of random bytes"),
        (Failure::Encrypted, c"the key file is encrypted; decrypt it with `openssl pkey`"),
        (Failure::Exhausted, c"the context has used its last sequence number"),
        (Failure::Fault, c"a new signature failed its check: the key or the machine is faulty"),
        (Failure::NoInverse, c"the number has no inverse: it shares a factor with the modulus"),
    ];
    match texts.iter().find(|&&(failure, _)| failure as c_int == result) {
        Some((_, text)) => text,
        None if result == 0 => c"success",
        None => c"this is not a result of the library",
    }
}

#[unsafe(no_mangle)]
extern "C" fn limbsmith_error_text(result: c_int) -> *const c_char {
    text(result).as_ptr()
}

#[test]
fn a_panic_becomes_a_result() {
    assert_eq!(status(|| panic!("a bug")), Failure::Internal as c_int);
}
