//! Writes fast, proved, constant-time field arithmetic for any prime.
