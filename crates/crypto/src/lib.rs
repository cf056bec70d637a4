//! Hashes and ciphers on kernels that Limbsmith generates and proves.

#![cfg_attr(not(test), no_std)]
#![allow(dead_code, unused_imports, unused_macros)]

mod cpu;
mod generated;
