//! What the flags come to: names, the widths of bits and bytes, and how each kind of step is computed.

use limbsmith_ir::fiat::{Operation, Type};
use limbsmith_ir::{Layout, WordSize};

use super::case::respell;
use super::tree::{BIT, BYTE, Primitive, Width};
use super::{Error, Language, Options};

/// How a sum with a carry, or a product of two words, is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// By a private helper, which uses the best means that the compiler has.
    Helper,
    /// By one of fiat-crypto's primitives, or in Go by `math/bits`.
    Primitive,
    /// In an integer of two words.
    Wide,
    /// By a formula on single words.
    Narrow,
}

/// How the steps of one function are computed.
#[derive(Clone, Copy)]
pub struct Plan {
    pub add: Method,
    pub sub: Method,
    pub mul: Method,
    /// Whether choices call `cmovznz`. If not, they use masks.
    pub calls_cmovznz: bool,
    /// Whether sums of two words are kept in wide integers.
    pub keeps_wide: bool,
}

impl Plan {
    pub fn uniform(method: Method, calls_cmovznz: bool) -> Self {
        Self { add: method, sub: method, mul: method, calls_cmovznz, keeps_wide: false }
    }
}

pub struct Style<'a> {
    pub options: &'a Options,
    pub language: Language,
    pub word: Width,
    /// The start of every name, in snake case. It is empty or ends in `_`.
    pub prefix: String,
}

impl<'a> Style<'a> {
    pub fn new(options: &'a Options, word: WordSize) -> Result<Self, Error> {
        let fiat = if options.no_prefix_fiat { "" } else { "fiat_" };
        let gap = if options.description.is_empty() { "" } else { "_" };
        let prefix = format!("{fiat}{}{gap}", options.description);
        let style = Self { options, language: options.language, word: word.bits(), prefix };
        style.check_flags().and_then(|()| style.check_names()).map_err(Error::Refused)?;
        Ok(style)
    }

    fn check_flags(&self) -> Result<(), String> {
        let Self { options, language, .. } = self;
        if options.use_value_barrier && !self.has_barrier() {
            Err(format!(
                "--use-value-barrier is not supported with --lang {language}, which has no such barrier"
            ))
        } else if options.emit_all_casts && *language != Language::Json {
            Err(format!(
                "--emit-all-casts is not supported with --lang {language}, but only with --lang JSON"
            ))
        } else {
            Ok(())
        }
    }

    fn check_names(&self) -> Result<(), String> {
        let Self { options, language, prefix, .. } = self;
        let is_plain = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let check = |source: &str, name: &str| {
            let is_identifier =
                name.chars().all(is_plain) && name.starts_with(|first: char| !first.is_numeric());
            if is_identifier && !super::lower::keywords(*language).any(|keyword| keyword == name) {
                return Ok(());
            }
            Err(format!("{source} gives the name `{name}`, which {language} does not allow"))
        };
        if *language == Language::Json {
            return Ok(());
        }
        check("the description", &format!("{prefix}mul"))?;
        for (flag, case) in [
            ("--public-function-case", options.public_function_case),
            ("--private-function-case", options.private_function_case),
            ("--public-type-case", options.public_type_case),
            ("--private-type-case", options.private_type_case),
        ] {
            check(flag, &respell(case, &format!("{prefix}to_bytes")))?;
        }
        let package = "--package-name, or else the description in --package-case,";
        match language {
            Language::Go => check(package, &self.package()),
            Language::Java => {
                self.package().split('.').try_for_each(|part| check(package, part))?;
                check("--class-name, or else the description in --class-case,", &self.class())
            }
            _ => Ok(()),
        }
    }

    pub fn package(&self) -> String {
        self.options.package_name.clone().unwrap_or_else(|| respell(self.options.package_case, self.stem()))
    }

    pub fn class(&self) -> String {
        self.options.class_name.clone().unwrap_or_else(|| respell(self.options.class_case, self.stem()))
    }

    fn stem(&self) -> &str {
        self.prefix.strip_suffix('_').unwrap_or_default()
    }

    /// Whether the primitives and the bit types are private.
    pub fn hides_internals(&self) -> bool {
        self.options.all_static || self.options.internal_static
    }

    pub fn function_name(&self, name: &str, is_private: bool) -> String {
        let Options { private_function_case, public_function_case, .. } = *self.options;
        let case = if is_private { private_function_case } else { public_function_case };
        respell(case, &format!("{}{name}", self.prefix))
    }

    pub fn primitive_name(&self, primitive: Primitive, width: Width) -> String {
        self.function_name(&format!("{}_u{width}", primitive.name()), self.hides_internals())
    }

    fn type_name(&self, name: &str, is_private: bool) -> String {
        // C has no static types.
        let is_private = is_private && self.language != Language::C;
        let case = if is_private { self.options.private_type_case } else { self.options.public_type_case };
        respell(case, &format!("{}{name}", self.prefix))
    }

    /// The name of an integer type that the language lacks, such as `uint1`.
    pub fn integer_name(&self, name: &str) -> String {
        self.type_name(name, self.hides_internals())
    }

    /// `declared`, if it is an element type and those are printed.
    pub fn named(&self, declared: Type) -> Option<Type> {
        let has_types = !matches!(self.language, Language::Java | Language::Json);
        let is_element =
            matches!(declared, Type::Tight | Type::Loose | Type::Montgomery | Type::NonMontgomery);
        (is_element && has_types && !self.options.no_field_element_typedefs).then_some(declared)
    }

    /// The name of a type that [`Self::named`] returned.
    pub fn element_name(&self, element: Type) -> String {
        let kind = match element {
            Type::Tight => "tight",
            Type::Loose => "loose",
            Type::Montgomery => "montgomery_domain",
            _ => "non_montgomery_domain",
        };
        self.type_name(&format!("{kind}_field_element"), self.options.all_static)
    }

    /// The type that holds a byte.
    pub fn byte(&self) -> Width {
        if self.options.widen_bytes { self.word } else { BYTE }
    }

    /// The type of an operation's parameter that is 0 or 1.
    pub fn bit(&self) -> Width {
        if self.options.widen_carry { self.byte() } else { BIT }
    }

    /// The type of the carry or condition that a primitive takes.
    pub fn flag_in(&self) -> Width {
        // fiat-crypto's arithmetic has no bytes, so it passes a widened carry to the user's primitives in a word.
        if self.options.widen_carry && self.options.no_primitives { self.word } else { self.bit() }
    }

    /// The type of the carry that a primitive of `width` bits gives.
    pub fn flag_out(&self, width: Width) -> Width {
        if self.options.relax_primitive_carry_to_bitwidth.contains(&width) {
            self.word
        } else {
            self.flag_in()
        }
    }

    pub fn has_barrier(&self) -> bool {
        matches!(self.language, Language::C | Language::Rust | Language::Zig)
    }

    /// Whether an integer of two words may be used.
    pub fn has_wide(&self) -> bool {
        !self.options.no_wide_int
            && (self.word == 32 || !matches!(self.language, Language::Go | Language::Java))
    }

    /// The method that calls nothing.
    pub fn direct(&self) -> Method {
        if self.has_wide() { Method::Wide } else { Method::Narrow }
    }

    /// The primitives on whole words that fiat-crypto's own code for `operation` calls.
    pub fn customary(&self, operation: &Operation) -> &'static [Primitive] {
        use Operation::*;
        use Primitive::*;
        let all: &[Primitive] = match operation {
            Mul | Square | ToMontgomery | FromMontgomery | SolinasMul | SolinasSquare => {
                &[Addcarryx, Subborrowx, Mulx, Cmovznz]
            }
            Add | Sub | Opp | Divstep => &[Addcarryx, Subborrowx, Cmovznz],
            Selectznz | TightToBytes => &[Cmovznz],
            SaturatedMul => &[Addcarryx, Mulx],
            CarryMul | CarrySquare | CarryScmul(_) | DettmanMul | DettmanSquare if !self.has_wide() => {
                &[Addcarryx, Mulx]
            }
            _ => &[],
        };
        all.strip_suffix(&[Cmovznz]).filter(|_| self.options.no_select).unwrap_or(all)
    }

    pub fn plan(&self, operation: &Operation, layout: &Layout) -> Plan {
        let plan = self.methods(operation);
        // Unsaturated products are sums of two words. Only single words pass between the parts of a Java method.
        let gains = !matches!(self.language, Language::Java | Language::Json);
        if gains && self.has_wide() && layout.loose_max.is_some() {
            return Plan { mul: Method::Wide, keeps_wide: true, ..plan };
        }
        plan
    }

    fn methods(&self, operation: &Operation) -> Plan {
        let is_supplied =
            |primitive| self.options.no_primitives && self.customary(operation).contains(&primitive);
        let supplied = |primitive| if is_supplied(primitive) { Method::Primitive } else { self.direct() };
        let calls_cmovznz = is_supplied(Primitive::Cmovznz);
        match self.language {
            Language::Json => Plan::uniform(Method::Primitive, !self.options.no_select),
            // Go's compiler has no intrinsics for 32-bit carries.
            Language::Go if self.has_wide() => Plan::uniform(Method::Wide, calls_cmovznz),
            Language::Go => Plan::uniform(Method::Primitive, calls_cmovznz),
            _ if self.options.no_primitives => Plan {
                add: supplied(Primitive::Addcarryx),
                sub: supplied(Primitive::Subborrowx),
                mul: supplied(Primitive::Mulx),
                calls_cmovznz,
                keeps_wide: false,
            },
            // Java's primitives box their results, which branches on them.
            Language::Java => Plan::uniform(self.direct(), false),
            _ if self.has_wide() => Plan::uniform(Method::Helper, false),
            _ => Plan::uniform(Method::Primitive, false),
        }
    }
}
