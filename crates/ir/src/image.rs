//! Machine code, as it is checked and printed.

/// One position-independent x86-64 function under the System V calling convention.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The instructions, entered at the first byte, and then their read-only constants.
    pub bytes: Vec<u8>,
    /// Where the instructions end. The rest is padding to a multiple of 8, then 64-bit constants.
    pub code_len: usize,
    /// How many bytes below its return address the function may write, the red zone included.
    pub stack_bytes: u32,
    /// Remarks for a reader, each on the phase or constant that starts at an offset, in order.
    pub comments: Vec<(usize, String)>,
}
