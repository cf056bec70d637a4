//! The assembly file: the proved bytes, and the few unproved instructions that lead to them.
//!
//! A local symbol, `<function>.proved`, spans exactly the proved bytes of each function. It is the
//! function's entry, unless the build's flags call for a check of the processor, which then falls into it.
//! The back end starts every image with `endbr64`, so the file can declare indirect-branch tracking.

use super::{ASSEMBLY_APPLIES, Field, LINK_CHECK, Route};
use crate::comment;
use crate::gas::Listing;

pub fn print(field: &Field) -> String {
    let mut opening = field.opening("x86-64 code, under the System V convention, for arithmetic");
    opening.gap().text(&field.name.fill(
        "@name@.h has the contracts. The bytes that were proved are those of each symbol that ends in \
         `.proved`; this text was decoded from them.",
    ));
    let mut text = format!("#if {ASSEMBLY_APPLIES}\n\n");
    text += &include_str!("templates/prologue.S").replace("@link_check@", LINK_CHECK);
    if field.has_route(Route::Dispatched) {
        text += "\n";
        text += include_str!("templates/detect.S");
    }
    for function in &field.functions {
        if let Some(listing) = &function.machine {
            let symbol = field.symbol(function.operation);
            text += &format!("\n{}\n", comment::inline(&field.signature(function.operation, &symbol)));
            if !function.operation.is_public() {
                text += &format!("\t.hidden {symbol}\n");
            }
            text += &definition(&symbol, listing);
        }
    }
    text += "\n#endif\n\n";
    text += include_str!("templates/notes.S");
    format!("{}\n{}", opening.finish(), field.name.fill(&text))
}

fn definition(symbol: &str, listing: &Listing) -> String {
    let (check, fallback) = if listing.needs_extensions() {
        (include_str!("templates/check.S"), include_str!("templates/fallback.S"))
    } else {
        ("", "")
    };
    include_str!("templates/function.S")
        .replace("@check@\n", check)
        .replace("@fallback@\n", fallback)
        .replace("@symbol@", symbol)
        .replace("@length@", &listing.byte_len().to_string())
        .replace("@listing@\n", &listing.text(symbol))
}
