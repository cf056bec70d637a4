//! Searches for certificates.
