use crate::Path;

pub fn paths() -> Vec<Path> {
    Vec::new()
}
