//! The crate's own tests: boundary vectors, run through both methods of every operation.

use limbsmith_ir::Layout;

use crate::vectors::Vectors;

pub fn print(layout: &Layout, crate_name: &str) -> String {
    let mut text = include_str!("templates/tests.rs").to_owned();
    if layout.loose_max.is_some() {
        text += include_str!("templates/loose_tests.rs");
    }
    text += include_str!("templates/tables.rs");
    crate::common::fill_tables(&text.replace("@name@", crate_name), &Vectors::new(layout))
}
