//! Prints proved fields as source code.
