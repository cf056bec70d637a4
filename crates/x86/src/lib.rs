//! Compiles kernels to x86-64 machine code.
