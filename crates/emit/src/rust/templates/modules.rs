#[cfg(feature = "ff")]
mod ff_traits;
mod portable;
mod routines;
mod traits;

#[cfg(feature = "ff")]
pub use ff_traits::Repr;
