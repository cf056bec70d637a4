//! The word operations that fiat-crypto's files define, and that programs call. No theorem covers them.
//!
//! Start at [`needed`].

use std::collections::BTreeSet;

use dashu_int::ops::BitTest;
use limbsmith_checker::fiat::Library;
use limbsmith_ir::fiat::Operation;

use super::style::{Method, Plan, Style};
use super::tree::{Expr, Function, Operator, Param, Primitive, Statement, Variable, Width, ones};
use super::words::Builder;
use super::{Language, comments};
use crate::common::Scope;

/// The primitives that fiat-crypto would define for `library`, and any others that `operations` call.
pub fn needed(style: &Style, library: &Library, operations: &[Function]) -> BTreeSet<(Primitive, Width)> {
    let layout = library.layout();
    let mut needed = BTreeSet::new();
    for operation in library.functions().iter().map(|function| function.operation()) {
        needed.extend(style.customary(operation).iter().map(|&primitive| (primitive, style.word)));
        if *operation == Operation::TightToBytes {
            let ends =
                layout.limbs.iter().skip(1).map(|limb| limb.shift).chain([layout.prime.bit_len() as u32]);
            let widths = layout.limbs.iter().zip(ends).map(|(limb, end)| end.saturating_sub(limb.shift));
            let widths = widths.filter(|width| (1..=style.word).contains(width));
            needed.extend(widths.map(|width| (Primitive::Addcarryx, width)));
        }
    }
    for statement in operations.iter().flat_map(|function| &function.body) {
        if let Statement::Primitive(primitive, ..) = statement {
            needed.insert((*primitive, style.word));
        }
    }
    let sums = needed.iter().filter(|(primitive, _)| *primitive == Primitive::Addcarryx);
    let differences: Vec<_> = sums.map(|&(_, width)| (Primitive::Subborrowx, width)).collect();
    needed.extend(differences);
    needed
}

/// The definitions of those that are `needed` and that neither the user nor the language supplies.
pub fn functions(style: &Style, needed: &BTreeSet<(Primitive, Width)>, scope: &Scope) -> Vec<Function> {
    let is_in_bits = |&&(primitive, width): &&(Primitive, Width)| {
        style.language == Language::Go && primitive != Primitive::Cmovznz && matches!(width, 32 | 64)
    };
    let printed = needed.iter().filter(|entry| !style.options.no_primitives && !is_in_bits(entry));
    printed.map(|&(primitive, width)| define(style, primitive, width, scope.clone())).collect()
}

fn define(style: &Style, primitive: Primitive, width: Width, mut scope: Scope) -> Function {
    let (word, flag_in) = ((style.word, ones(width)), (style.flag_in(), 1));
    let (outputs, inputs): (&[_], &[_]) = match primitive {
        Primitive::Mulx => (&[word, word], &[word, word]),
        Primitive::Cmovznz => (&[word], &[flag_in, word, word]),
        _ => (&[word, (style.flag_out(width), 1)], &[flag_in, word, word]),
    };
    let mut params = Vec::new();
    for (stem, is_output, group) in [("out", true, outputs), ("arg", false, inputs)] {
        params.extend(group.iter().zip(1..).map(|(&(width, max), number)| Param {
            variable: Variable { name: format!("{stem}{number}"), width },
            is_output,
            is_array: false,
            named: None,
            max: vec![max],
            is_used: true,
        }));
    }
    let input = |index: usize| params[outputs.len() + index].read(0).cast(style.word);

    let [low, high, bit] = ["low", "high", "bit"].map(|name| scope.claim(name));
    // No sum of words fits a word, so without wide integers JSON can only restate its own operation.
    let is_restated = style.language == Language::Json && !style.has_wide();
    let method = if is_restated { Method::Primitive } else { style.direct() };
    let mut builder = Builder::new(style, Plan::uniform(method, false), scope);
    let (both, operator) = ([Some(&*low), Some(&*high)], operator(primitive));
    match primitive {
        Primitive::Mulx => builder.multiply(both, [input(0), input(1)], Vec::new()),
        Primitive::Cmovznz => {
            let condition = builder.condition(input(0));
            let bit = builder.define(&bit, condition);
            builder.select(&low, &bit, [input(1), input(2)]);
        }
        _ if width == style.word => {
            _ = builder.carrying(operator, both, [input(1), input(2)], Some(input(0)))
        }
        _ => {
            // The operands leave a bit spare, so the word holds the carry or the sign.
            let total = input(1).apply(operator, input(2)).apply(operator, input(0));
            let total = Expr::Variable(builder.define("total", total));
            let place = if operator == Operator::Add { width } else { style.word - 1 };
            builder.define(&low, total.clone() & ones(width));
            builder.define(&high, total >> u64::from(place));
        }
    }
    for (param, result) in params[..outputs.len()].iter().zip([&low, &high]) {
        builder.body.push(Statement::Store(param.place(0), builder.word(result).cast(param.variable.width)));
    }

    let name = style.primitive_name(primitive, width);
    Function {
        comment: comments::primitive(style, &name, primitive, width),
        name,
        is_primitive: true,
        is_private: style.hides_internals(),
        is_inline: style.options.inline || style.options.inline_internal,
        params,
        body: builder.body,
        has_barrier: builder.has_barrier,
    }
}

fn operator(primitive: Primitive) -> Operator {
    if primitive == Primitive::Addcarryx { Operator::Add } else { Operator::Sub }
}
