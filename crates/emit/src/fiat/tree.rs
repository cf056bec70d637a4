//! Functions in fiat-crypto's vocabulary, which every language spells in its own way.
//!
//! All integers are unsigned and all arithmetic wraps. Both operands of an operator have the width of its
//! result, which is a word or two.

use std::collections::HashSet;
use std::ops;

use limbsmith_ir::fiat::Type;

use crate::comment::Block;

/// The number of bits of an integer type.
pub type Width = u32;

/// The type that fiat-crypto calls `uint1`.
pub const BIT: Width = 1;

pub const BYTE: Width = 8;

/// The integer whose low `width` bits are set, up to 64.
pub fn ones(width: Width) -> u64 {
    u64::MAX >> (64 - width.min(64))
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub width: Width,
}

/// An element of an array parameter, or with no index the target of a pointer.
#[derive(Clone)]
pub struct Place {
    pub param: Variable,
    pub index: Option<usize>,
    /// Whether the parameter has one of the element types.
    pub is_named: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Left,
    Right,
}

impl Operator {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Left => "<<",
            Self::Right => ">>",
        }
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

#[derive(Clone)]
pub enum Expr {
    Variable(Variable),
    Constant(u64, Width),
    Read(Place),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    /// Widens with zeros, or truncates. Only 0 and 1 are ever cast to [`BIT`].
    Cast(Width, Box<Expr>),
    /// The same word, hidden from the compiler.
    Barrier(Box<Expr>),
}

impl Expr {
    pub fn width(&self) -> Width {
        match self {
            Self::Variable(variable) | Self::Read(Place { param: variable, .. }) => variable.width,
            Self::Constant(_, width) | Self::Cast(width, _) => *width,
            Self::Binary(_, inner, _) | Self::Not(inner) | Self::Barrier(inner) => inner.width(),
        }
    }

    fn note_variables(&self, names: &mut HashSet<String>) {
        match self {
            Self::Variable(variable) => _ = names.insert(variable.name.clone()),
            Self::Constant(..) | Self::Read(_) => {}
            Self::Binary(_, left, right) => [left, right].iter().for_each(|side| side.note_variables(names)),
            Self::Not(inner) | Self::Cast(_, inner) | Self::Barrier(inner) => inner.note_variables(names),
        }
    }

    pub fn cast(self, width: Width) -> Self {
        match self {
            _ if self.width() == width => self,
            Self::Constant(value, _) => Self::Constant(value & ones(width), width),
            // Undoes a widening.
            Self::Cast(wider, inner) if inner.width() <= wider => inner.cast(width),
            _ => Self::Cast(width, Box::new(self)),
        }
    }

    /// `self operator right`. A step that does nothing is left out.
    pub fn apply(self, operator: Operator, right: Self) -> Self {
        match (&self, operator, &right) {
            (_, _, Self::Constant(0, _)) if !matches!(operator, Operator::Mul | Operator::And) => self,
            (Self::Constant(0, _), Operator::Add | Operator::Or | Operator::Xor, _) => right,
            _ => Self::Binary(operator, Box::new(self), Box::new(right)),
        }
    }
}

/// Gives `Expr` an operator of Rust, with an expression or a constant on its right.
macro_rules! operators {
    ($($trait:ident $method:ident $operator:ident,)*) => {$(
        impl ops::$trait for Expr {
            type Output = Self;
            fn $method(self, right: Self) -> Self {
                self.apply(Operator::$operator, right)
            }
        }

        impl ops::$trait<u64> for Expr {
            type Output = Self;
            fn $method(self, right: u64) -> Self {
                let right = Self::Constant(right, self.width());
                self.apply(Operator::$operator, right)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul, BitAnd bitand And, BitOr bitor Or, Shl shl Left, Shr shr Right,);

impl ops::Not for Expr {
    type Output = Self;
    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

/// One of fiat-crypto's word operations, which write their results through pointers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Primitive {
    /// Gives a sum and a carry. Takes a carry and two words.
    Addcarryx,
    /// Gives a difference and a borrow. Takes a borrow and two words.
    Subborrowx,
    /// Gives a low and a high word. Takes two words.
    Mulx,
    /// Gives a word. Takes a condition, the word for 0, and the word for 1.
    Cmovznz,
}

impl Primitive {
    pub fn name(self) -> &'static str {
        match self {
            Self::Addcarryx => "addcarryx",
            Self::Subborrowx => "subborrowx",
            Self::Mulx => "mulx",
            Self::Cmovznz => "cmovznz",
        }
    }
}

/// A private function on whole words that C, Rust and Zig share with Limbsmith's own output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    /// Gives a sum and a carry. Takes two words and a carry.
    AddCarry,
    /// Gives a difference and a borrow. Takes two words and a borrow.
    SubBorrow,
    /// Gives the low and high words of `a * b + c + d`.
    MulAdd,
}

/// A result of a call.
pub struct Output {
    pub variable: Variable,
    /// Whether a later statement reads it.
    pub is_used: bool,
}

impl Output {
    /// The variable's name, or `_`.
    pub fn pattern(&self) -> &str {
        if self.is_used { &self.variable.name } else { "_" }
    }
}

pub enum Statement {
    Let(Variable, Expr),
    Store(Place, Expr),
    Primitive(Primitive, Vec<Output>, Vec<Expr>),
    Helper(Helper, [Output; 2], Vec<Expr>),
    Comment(String),
}

/// Drops the variables that nothing reads, such as the halves of a wide one that is only used whole.
pub fn drop_unread(body: &mut Vec<Statement>) {
    let mut read = HashSet::new();
    for statement in body.iter() {
        match statement {
            Statement::Let(_, value) | Statement::Store(_, value) => value.note_variables(&mut read),
            Statement::Primitive(_, _, inputs) | Statement::Helper(_, _, inputs) => {
                inputs.iter().for_each(|input| input.note_variables(&mut read));
            }
            Statement::Comment(_) => {}
        }
    }
    body.retain(
        |statement| !matches!(statement, Statement::Let(variable, _) if !read.contains(&variable.name)),
    );
}

pub struct Param {
    /// Its name, and the width of the integer or of each element.
    pub variable: Variable,
    pub is_output: bool,
    pub is_array: bool,
    /// Its element type, if it has one and those are printed.
    pub named: Option<Type>,
    /// The largest value of the integer, or of each element.
    pub max: Vec<u64>,
    /// Whether a statement mentions it.
    pub is_used: bool,
}

impl Param {
    pub fn place(&self, index: usize) -> Place {
        let index = self.is_array.then_some(index);
        Place { param: self.variable.clone(), index, is_named: self.named.is_some() }
    }

    /// The value of an input, or of one of its elements.
    pub fn read(&self, index: usize) -> Expr {
        if self.is_array { Expr::Read(self.place(index)) } else { Expr::Variable(self.variable.clone()) }
    }
}

pub struct Function {
    pub name: String,
    pub comment: Block,
    pub is_primitive: bool,
    pub is_private: bool,
    pub is_inline: bool,
    /// Outputs come first.
    pub params: Vec<Param>,
    pub body: Vec<Statement>,
    /// Whether an expression has a barrier.
    pub has_barrier: bool,
}

/// One of the element types.
pub struct Element {
    pub name: String,
    pub comment: Block,
    pub len: usize,
}

/// All that a file holds.
pub struct File {
    pub opening: Block,
    pub elements: Vec<Element>,
    /// The primitives, and then the operations.
    pub functions: Vec<Function>,
}

impl File {
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.functions.iter().flat_map(|function| &function.body)
    }

    pub fn calls(&self, wanted: Helper) -> bool {
        self.statements()
            .any(|statement| matches!(statement, Statement::Helper(helper, ..) if *helper == wanted))
    }

    pub fn has_barrier(&self) -> bool {
        self.functions.iter().any(|function| function.has_barrier)
    }
}
