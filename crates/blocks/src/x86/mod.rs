//! Compiles a program to an x86-64 function for the System V calling convention.
//!
//! The stages are `select` (choose instructions), `allocate` (place their values, with `liveness` and `edges`) and
//! `write` (make the bytes, within a `frame`). None reorders instructions.

mod allocate;
mod code;
mod edges;
mod frame;
mod liveness;
mod select;
mod write;

use limbsmith_ir::Image;

use self::code::Register;
use self::frame::Frame;
use crate::program::Program;

pub fn compile(program: &Program) -> Image {
    let function = select::select(program);
    let attempt = |reserved| {
        let lines = allocate::allocate(&function, reserved);
        (Frame::new(&function, &lines), lines)
    };
    // Only allocation shows whether the stack must be realigned, which takes `rbp`.
    let (mut frame, mut lines) = attempt(0);
    if frame.lacks_anchor() {
        (frame, lines) = attempt(Register::RBP.bit());
    }
    write::write(&function, &frame, &lines)
}
