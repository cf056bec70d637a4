//! The small private methods that stand for steps which Java has no operator for.

use limbsmith_ir::WordSize;

use super::word_type;

/// A method that kernels call.
pub struct Primitive {
    pub name: &'static str,
    /// About how many bytes of bytecode a call brings in when it is inlined.
    pub inlined_size: usize,
    template: &'static str,
}

macro_rules! primitive {
    ($name:literal, $inlined_size:literal, $file:literal) => {
        Primitive {
            name: $name,
            inlined_size: $inlined_size,
            template: include_str!(concat!("templates/", $file, ".java")),
        }
    };
}

/// Each comes before those that it calls.
pub const ALL: [Primitive; 11] = [
    primitive!("loadLittle", 50, "load_little"),
    primitive!("loadBig", 50, "load_big"),
    primitive!("storeLittle", 40, "store_little"),
    primitive!("storeBig", 40, "store_big"),
    primitive!("choose", 10, "choose"),
    primitive!("unsigned", 10, "unsigned"),
    primitive!("mulAddTwoHigh", 160, "mul_add_two_high"),
    primitive!("mulAddHigh", 110, "mul_add_high"),
    primitive!("mulHigh", 60, "mul_high"),
    primitive!("carryOf", 20, "carry_of"),
    primitive!("borrowOf", 20, "borrow_of"),
];

/// The definitions of the primitives that `code` needs.
pub fn definitions(size: WordSize, code: &str) -> String {
    let mut text = String::new();
    for primitive in ALL {
        let call = format!("{}(", primitive.name);
        if code.contains(&call) || text.contains(&call) {
            text += &format!("\n{}", primitive.template.replace("@word@", word_type(size)));
        }
    }
    text
}
