//! The problems of Poly1305's kernels, and their certificates.
