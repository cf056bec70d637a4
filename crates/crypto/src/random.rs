//! Random bytes from the operating system, by the `getrandom` crate.
//!
//! Without the feature `getrandom` every name stays, and whatever needs random bytes fails with
//! [`Error::NoRandomness`].

use crate::Error;

/// Fills `out` with secret random bytes. Fails with [`Error::NoRandomness`], and `out` must then not be used.
///
/// Label: tested.
pub fn fill(out: &mut [u8]) -> Result<(), Error> {
    #[cfg(feature = "getrandom")]
    return getrandom::fill(out).map_err(|_| Error::NoRandomness);
    #[cfg(not(feature = "getrandom"))]
    {
        let _ = out;
        Err(Error::NoRandomness)
    }
}
