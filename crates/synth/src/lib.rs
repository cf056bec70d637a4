//! Chooses a representation for a prime and writes its kernels.
