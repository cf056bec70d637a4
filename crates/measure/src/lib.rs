//! Executable memory and cycle counts.
