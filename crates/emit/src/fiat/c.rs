//! Spells a file in C.

use super::style::Style;
use super::syntax::{Syntax, list, number};
use super::tree::{BIT, Expr, File, Function, Helper, Output, Param, Statement, Width};
use crate::comment;

/// Each helper's name, and its definition on 32-bit and on 64-bit words.
const HELPERS: [(Helper, &str, [&str; 2]); 3] = [
    (
        Helper::AddCarry,
        "adc",
        [include_str!("../c/templates/add_carry_32.c"), include_str!("../c/templates/add_carry_64.c")],
    ),
    (
        Helper::SubBorrow,
        "sbb",
        [include_str!("../c/templates/sub_borrow_32.c"), include_str!("../c/templates/sub_borrow_64.c")],
    ),
    (
        Helper::MulAdd,
        "mac",
        [include_str!("../c/templates/mul_add_32.c"), include_str!("../c/templates/mul_add_64.c")],
    ),
];

pub fn print(style: &Style, file: &File) -> String {
    let c = C { style, upper: style.prefix.to_ascii_uppercase() };
    let mut text = file.opening.finish() + "\n" + &c.declarations(file);
    for element in &file.elements {
        let (comment, word) = (element.comment.finish(), c.integer(style.word));
        text += &format!("\n{comment}typedef {word} {}[{}];\n", element.name, element.len);
    }
    text += &c.helpers(file);
    text.extend(file.functions.iter().map(|function| c.function(function)));
    text
}

struct C<'a> {
    style: &'a Style<'a>,
    /// The prefix of macros.
    upper: String,
}

impl C<'_> {
    /// The macros and the integer types.
    fn declarations(&self, file: &File) -> String {
        // An inline function that is not static may not call a static one.
        let is_exposed = file.functions.iter().any(|function| function.is_inline && !function.is_private);
        let (linkage, forced) = if is_exposed { ("", "") } else { ("static ", " && defined(__OPTIMIZE__)") };
        let template =
            include_str!("templates/macros.c").replace("@static@", linkage).replace("@forced@", forced);
        let mut text = template.replace("@PREFIX@", &self.upper);
        let [uint1, int1, uint128, int128] =
            ["uint1", "int1", "uint128", "int128"].map(|name| self.style.integer_name(name));
        if self.style.bit() == BIT {
            text += &format!("\ntypedef unsigned char {uint1};\ntypedef signed char {int1};\n");
        }
        if self.style.word == 64 && self.style.has_wide() {
            let start = format!("{}FIAT_EXTENSION typedef", self.upper);
            text += &format!("\n{start} signed __int128 {int128};\n{start} unsigned __int128 {uint128};\n");
        }
        text
    }

    fn helpers(&self, file: &File) -> String {
        let is_64 = self.style.word == 64;
        let called = HELPERS.iter().filter(|(helper, ..)| file.calls(*helper));
        let mut templates: Vec<&str> = called.map(|(.., templates)| templates[usize::from(is_64)]).collect();
        if is_64 && !templates.is_empty() {
            templates.insert(0, include_str!("../c/templates/prelude_64.c"));
        }
        if file.has_barrier() || self.style.options.use_value_barrier {
            templates.push(include_str!("templates/barrier.c"));
        }
        let text: String = templates.iter().map(|template| format!("\n{}\n", template.trim_end())).collect();
        text.replace("@name@", &format!("{}word", self.style.prefix))
            .replace("@NAME@", &format!("{}WORD", self.upper))
            .replace("@PREFIX@", &self.upper)
            .replace("@barrier@", &self.barrier())
            .replace("@word@", &self.integer(self.style.word))
    }

    fn function(&self, function: &Function) -> String {
        let Function { name, params, is_private, .. } = function;
        let mut start = String::from(if *is_private { "static " } else { "" });
        if function.is_inline {
            start += &format!("{}FIAT_INLINE ", self.upper);
        }
        // fiat-crypto's operations call the primitives, so its users get no warning that they are unused.
        if *is_private && function.is_primitive {
            start += &format!("{}WORD_UNUSED ", self.upper);
        }
        let unused = params.iter().filter(|param| !param.is_used);
        let unused: String = unused.map(|param| format!("    (void){};\n", param.variable.name)).collect();
        let (comment, body) = (function.comment.finish(), self.body(&function.body));
        let params = list(params.iter().map(|param| self.param(param)));
        format!("\n{comment}{start}void {name}({params}) {{\n{unused}{body}}}\n")
    }

    fn param(&self, param: &Param) -> String {
        let (name, integer) = (&param.variable.name, self.integer(param.variable.width));
        let constness = if param.is_output { "" } else { "const " };
        match param.named {
            Some(element) => format!("{constness}{} {name}", self.style.element_name(element)),
            None if param.is_array => format!("{constness}{integer} {name}[{}]", param.max.len()),
            None if param.is_output => format!("{integer}* {name}"),
            None => format!("{integer} {name}"),
        }
    }

    fn declare(&self, Output { variable, .. }: &Output) -> String {
        format!("{} {}", self.integer(variable.width), variable.name)
    }
}

impl Syntax for C<'_> {
    fn integer(&self, width: Width) -> String {
        match width {
            BIT | 128 => self.style.integer_name(&format!("uint{width}")),
            _ => format!("uint{width}_t"),
        }
    }

    fn typed(&self, value: u64, width: Width) -> String {
        match width {
            32 | 64 => format!("UINT{width}_C({})", number(value)),
            _ => format!("({}){}", self.integer(width), number(value)),
        }
    }

    fn cast(&self, width: Width, inner: &Expr, depth: usize) -> String {
        format!("({}){}", self.integer(width), self.operand(inner, depth))
    }

    fn barrier(&self) -> String {
        let Style { options, prefix, word, .. } = self.style;
        if options.use_value_barrier {
            self.style.function_name(&format!("value_barrier_u{word}"), self.style.hides_internals())
        } else {
            format!("{prefix}word_opaque")
        }
    }

    fn statement(&self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Let(variable, value) => {
                vec![format!(
                    "{} {} = {};",
                    self.integer(variable.width),
                    variable.name,
                    self.argument(value, 1)
                )]
            }
            Statement::Store(place, value) => {
                vec![format!("{} = {};", self.place(place), self.argument(value, 1))]
            }
            Statement::Primitive(primitive, outputs, inputs) => {
                let declarations: Vec<String> =
                    outputs.iter().map(|output| self.declare(output) + ";").collect();
                let pointers = outputs.iter().map(|output| format!("&{}", output.variable.name));
                let name = self.style.primitive_name(*primitive, self.style.word);
                vec![declarations.join(" "), format!("{name}({});", self.arguments(pointers, inputs))]
            }
            Statement::Helper(helper, [low, high], inputs) => {
                let (_, name, _) = HELPERS[*helper as usize];
                let arguments = self.arguments([format!("&{}", high.variable.name)], inputs);
                let (call, high) =
                    (format!("{}word_{name}({arguments})", self.style.prefix), self.declare(high));
                if low.is_used {
                    vec![format!("{high}, {} = {call};", low.variable.name)]
                } else {
                    vec![format!("{high};"), format!("(void){call};")]
                }
            }
            Statement::Comment(text) => vec![comment::inline(text)],
        }
    }
}
