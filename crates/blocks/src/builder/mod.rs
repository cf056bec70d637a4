//! Writes a program, one step for each call.
//!
//! This file has buffers, memory and loops. `lanes` has the operations that treat every lane alike, `shuffles` those
//! that move data between lanes, and `order` the ways to mix streams of steps.

mod lanes;
mod order;
mod shuffles;

use std::cell::RefCell;
use std::collections::HashMap;

use limbsmith_ir::ByteOrder;
use limbsmith_ir::crypto::Code;
use limbsmith_ir::kernel::{Access, Index, MAX_DEPTH};

use crate::program::{
    Address, BLOCK, Buffer, Carried, Declaration, Op, Program, Step, Storage, Target, Touch, Type, Value,
};

/// A kernel that is being written.
///
/// A mistake, such as mixed types or an address outside its buffer, is a bug in the kernel's source, and panics.
pub struct Builder {
    /// Its body is that of the innermost open loop.
    program: RefCell<Program>,
    /// The number of rounds of each open loop.
    counts: RefCell<Vec<usize>>,
    /// For each value, whether the loop that defines it is still open.
    in_scope: RefCell<Vec<bool>>,
    /// What each use of a value that stays in memory reads.
    in_memory: RefCell<HashMap<usize, Touch>>,
}

impl Builder {
    /// Starts a kernel with no parameters.
    pub fn new(name: &str, target: Target) -> Self {
        let (buffers, names, body) = Default::default();
        let program = Program { name: name.to_owned(), target, buffers, names, body };
        let (counts, in_scope, in_memory) = Default::default();
        Self { program: program.into(), counts, in_scope, in_memory }
    }

    /// What it will be compiled to.
    pub fn target(&self) -> Target {
        self.program.borrow().target
    }

    /// Compiles it, without the steps whose results nothing reads.
    ///
    /// # Panics
    ///
    /// If the target lacks one of its operations.
    pub fn compile(self) -> Code {
        crate::compile(&self.finish())
    }

    pub(crate) fn finish(self) -> Program {
        let mut program = self.program.into_inner();
        program.prune();
        program
    }

    /// The next parameter: an array of `count` words of `bits` bits.
    pub fn words(&self, name: &str, bits: u32, count: usize, access: Access) -> Buffer {
        self.param(name, bits as usize / 8, count, access)
    }

    /// The next parameter: an array of `count` bytes.
    pub fn bytes(&self, name: &str, count: usize, access: Access) -> Buffer {
        self.param(name, 1, count, access)
    }

    /// An array of `bytes` bytes that lives for one call. It is aligned for the widest vector that touches it.
    pub fn local(&self, name: &str, bytes: usize) -> Buffer {
        self.declare(name, bytes, Storage::Local)
    }

    /// An array of constant words of `bits` bits. It is aligned for any vector.
    pub fn table(&self, name: &str, bits: u32, words: &[u64]) -> Buffer {
        let bytes = little_endian(bits, words);
        self.declare(name, bytes.len(), Storage::Table(bytes))
    }

    /// Labels the phase that starts here.
    pub fn comment(&self, text: impl Into<String>) {
        self.push(Step::Comment(text.into()));
    }

    /// Gives `x` back, with a name for printed Rust. A number is appended to it there.
    pub fn named(&self, x: Value, name: impl Into<String>) -> Value {
        self.program.borrow_mut().names[x.id] = Some(name.into());
        x
    }

    /// `word` in every lane. Like every constant, it is an immediate or a memory operand unless it is [held](Self::hold).
    #[track_caller]
    pub fn splat(&self, ty: Type, word: u64) -> Value {
        self.constant(ty, &[word])
    }

    /// These lanes, repeated to fill `ty`.
    #[track_caller]
    pub fn constant(&self, ty: Type, lanes: &[u64]) -> Value {
        self.constant_bytes(ty, &little_endian(ty.bits(), lanes))
    }

    /// These bytes, repeated to fill `ty`.
    #[track_caller]
    pub fn constant_bytes(&self, ty: Type, bytes: &[u8]) -> Value {
        assert!(ty.bytes().is_multiple_of(bytes.len()), "{} bytes do not fill {ty:?}", bytes.len());
        self.define(ty, Op::Const(bytes.repeat(ty.bytes() / bytes.len())), &[])
    }

    /// Reads little-endian lanes. If one instruction alone uses them, the read becomes its memory operand.
    #[track_caller]
    pub fn load(&self, ty: Type, from: Address) -> Value {
        self.load_in(ByteOrder::Little, ty, from)
    }

    /// Reads lanes in either byte order.
    #[track_caller]
    pub fn load_in(&self, order: ByteOrder, ty: Type, from: Address) -> Value {
        self.read(ty, from, ty.bytes(), order, false)
    }

    /// Reads one lane into every lane.
    #[track_caller]
    pub fn load_splat(&self, ty: Type, from: Address) -> Value {
        self.read(ty, from, ty.lane_bytes(), ByteOrder::Little, false)
    }

    /// Reads 16 bytes into every block of a vector.
    #[track_caller]
    pub fn load_block(&self, ty: Type, from: Address) -> Value {
        self.read(ty, from, BLOCK, ByteOrder::Little, false)
    }

    /// Like [`load`](Self::load), but the value takes no register: each use reads the memory again.
    /// Nothing may be stored there before the last use.
    #[track_caller]
    pub fn memory(&self, ty: Type, at: Address) -> Value {
        self.read(ty, at, ty.bytes(), ByteOrder::Little, true)
    }

    /// The same for [`load_splat`](Self::load_splat). In AVX-512 each use is an embedded broadcast.
    #[track_caller]
    pub fn memory_splat(&self, ty: Type, at: Address) -> Value {
        self.read(ty, at, ty.lane_bytes(), ByteOrder::Little, true)
    }

    /// `x` in a register of its own, from here on. A constant that must give way is loaded again, and never spilled.
    #[track_caller]
    pub fn hold(&self, x: Value) -> Value {
        self.define(x.ty, Op::Hold, &[x])
    }

    /// `x`, stored on the stack here. Each use of the result is a memory operand.
    #[track_caller]
    pub fn stash(&self, x: Value) -> Value {
        self.define(x.ty, Op::Stash, &[x])
    }

    /// Writes little-endian lanes.
    #[track_caller]
    pub fn store(&self, to: Address, value: Value) {
        self.store_in(ByteOrder::Little, to, value);
    }

    /// Writes lanes in either byte order.
    #[track_caller]
    pub fn store_in(&self, order: ByteOrder, to: Address, value: Value) {
        let is_constant = matches!(
            self.program.borrow().buffers[to.buffer.0].storage,
            Storage::Table(_) | Storage::Param { access: Access::In, .. }
        );
        assert!(!is_constant, "the buffer can only be read");
        self.check_bounds(to, value.ty.bytes());
        self.push(Step::Store { to, value, order });
    }

    /// A loop of `count` rounds. `body` takes the number of the round, from which addresses can be made, and the
    /// values that the last round gave, or at first `initial`. The result is what the last round gives.
    ///
    /// A loop of one round is just its body, and loops nest three deep.
    #[track_caller]
    pub fn repeat<C>(&self, count: usize, initial: C, body: impl FnOnce(Index, C) -> C) -> C
    where
        C: Clone + AsMut<[Value]>,
    {
        match count {
            0 => return initial,
            1 => return body(Index::default(), initial),
            _ => {}
        }
        let depth = self.counts.borrow().len();
        assert!(depth < MAX_DEPTH, "loops nest at most {MAX_DEPTH} deep");
        let renew = |mut values: C| {
            values.as_mut().iter_mut().for_each(|value| {
                let name = self.program.borrow().names[value.id].clone();
                *value = self.fresh(value.ty, name);
            });
            values
        };
        let list = |values: &C| values.clone().as_mut().to_vec();
        self.check_scope(&list(&initial));
        let first_inside = self.in_scope.borrow().len();
        let current = renew(initial.clone());

        self.counts.borrow_mut().push(count);
        let (next, body) = self.capture(|| list(&body(Index::counter(depth), current.clone())));
        self.counts.borrow_mut().pop();
        self.check_scope(&next);
        self.in_scope.borrow_mut()[first_inside..].fill(false);

        let results = renew(initial.clone());
        let (initial, current, result) = (list(&initial), list(&current), list(&results));
        let sizes = |values: &[Value]| values.iter().map(|value| value.ty.bytes()).collect::<Vec<_>>();
        assert_eq!(sizes(&initial), sizes(&next), "a round must give values of the sizes that it takes");
        let carried = (0..next.len())
            .map(|i| Carried { initial: initial[i], current: current[i], next: next[i], result: result[i] })
            .collect();
        self.program.borrow_mut().body.push(Step::Repeat { count, carried, body });
        results
    }

    /// Runs `write`, and gives its steps rather than appending them.
    fn capture<R>(&self, write: impl FnOnce() -> R) -> (R, Vec<Step>) {
        let outer = std::mem::take(&mut self.program.borrow_mut().body);
        let result = write();
        (result, std::mem::replace(&mut self.program.borrow_mut().body, outer))
    }

    fn param(&self, name: &str, cell: usize, count: usize, access: Access) -> Buffer {
        let is_param = |buffer: &&Declaration| matches!(buffer.storage, Storage::Param { .. });
        let position = self.program.borrow().buffers.iter().filter(is_param).count();
        self.declare(name, cell * count, Storage::Param { position, cell, access })
    }

    fn declare(&self, name: &str, bytes: usize, storage: Storage) -> Buffer {
        let buffers = &mut self.program.borrow_mut().buffers;
        buffers.push(Declaration { name: name.to_owned(), bytes, storage });
        Buffer(buffers.len() - 1)
    }

    #[track_caller]
    fn read(&self, ty: Type, from: Address, bytes: usize, order: ByteOrder, stays: bool) -> Value {
        assert!(bytes <= ty.bytes(), "{ty:?} is too small");
        self.check_bounds(from, bytes);
        let value = self.define(ty, Op::Load { from, bytes, order, stays }, &[]);
        if stays {
            self.in_memory.borrow_mut().insert(value.id, Touch { address: from, bytes, writes: false });
        }
        value
    }

    #[track_caller]
    fn check_bounds(&self, address: Address, bytes: usize) {
        let (counts, program) = (self.counts.borrow(), self.program.borrow());
        let (buffer, index) = (&program.buffers[address.buffer.0], address.offset);
        let extreme = |sign: isize| {
            let rounds = counts.iter().zip(index.strides);
            index.at(&rounds
                .map(|(count, stride)| if stride * sign > 0 { count - 1 } else { 0 })
                .collect::<Vec<_>>())
        };
        let fits = extreme(-1).and(extreme(1)).is_some_and(|last| last + bytes <= buffer.bytes);
        assert!(fits, "{bytes} bytes at {index:?} are not within `{}`", buffer.name);
    }

    #[track_caller]
    fn check_scope(&self, values: &[Value]) {
        let in_scope = self.in_scope.borrow();
        assert!(
            values.iter().all(|value| in_scope[value.id]),
            "a value is used after the loop that defines it"
        );
    }

    fn fresh(&self, ty: Type, name: Option<String>) -> Value {
        self.in_scope.borrow_mut().push(true);
        let names = &mut self.program.borrow_mut().names;
        names.push(name);
        Value { id: names.len() - 1, ty }
    }

    #[track_caller]
    fn define(&self, ty: Type, op: Op, operands: &[Value]) -> Value {
        let result = self.fresh(ty, None);
        self.push(Step::Define { result, op, operands: operands.to_vec() });
        result
    }

    #[track_caller]
    fn push(&self, step: Step) {
        self.check_scope(&step.reads());
        self.program.borrow_mut().body.push(step);
    }
}

#[track_caller]
fn little_endian(bits: u32, words: &[u64]) -> Vec<u8> {
    assert!(words.iter().all(|word| bits == 64 || word >> bits == 0), "a constant has more than {bits} bits");
    words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(bits as usize / 8)).collect()
}
