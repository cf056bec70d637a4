//! Answers the frames that drivers.py describes.

use std::io::{self, Read, Write};

const HEADER: usize = 16;
const SLOTS: usize = 10;
const SLOT: usize = 1024;

#[repr(align(16))]
struct Frame([u8; HEADER + SLOTS * SLOT]);

include!(env!("DISPATCH"));

fn main() -> io::Result<()> {
    let mut frame = Frame([0; HEADER + SLOTS * SLOT]);
    while io::stdin().read_exact(&mut frame.0).is_ok() {
        let offsets: [usize; SLOTS] = std::array::from_fn(|i| HEADER + SLOT * usize::from(frame.0[1 + i]));
        let (function, start) = (frame.0[0], frame.0.as_mut_ptr());
        // SAFETY: each slot is aligned and large enough for any parameter, and Rust is never sent one twice.
        unsafe { dispatch(function, offsets.map(|offset| start.add(offset))) };
        io::stdout().write_all(&frame.0)?;
        io::stdout().flush()?;
    }
    Ok(())
}
