//! Poly1305.

/// What helps the search for a kernel's certificates.
pub type Hints = ();

/// Its paths.
pub fn paths() -> Vec<crate::Path<Hints>> {
    Vec::new()
}
