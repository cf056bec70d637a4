//! Paths, inputs, and memory between guard pages.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fastrand::Rng;
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Error, aead, hash};

/// The longest of [`lengths`].
pub const LONGEST: usize = 70_001;

pub fn is_full() -> bool {
    std::env::var_os("LIMBSMITH_FULL").is_some_and(|value| value == "1")
}

/// Writes past the harness, which would hide the output of a test that passes.
pub fn say_skipped(what: std::fmt::Arguments<'_>) {
    std::io::stderr().write_all(format!("skipped: {what}\n").as_bytes()).unwrap();
}

/// Paths are forced for the whole process, so tests take turns.
pub fn own_the_provider() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `test` on each path of each primitive in turn, and tells it which. `provider.rs` reports those it skips.
pub fn on_each_path(primitives: &[Primitive], mut test: impl FnMut(&str)) {
    let _turn = own_the_provider();
    for &primitive in primitives {
        let usual = primitive.path();
        for path in primitive.paths().filter(|path| primitive.force(path) != Err(Error::Unsupported)) {
            assert_eq!(primitive.path(), path);
            test(&format!("{primitive} on {path}"));
        }
        primitive.force(usual).unwrap();
    }
}

/// The primitives for one message and for many.
pub fn of_hash(algorithm: hash::Algorithm) -> [Primitive; 2] {
    match algorithm.name() {
        "sha224" | "sha256" => [Primitive::Sha256, Primitive::Sha256Many],
        "sha384" | "sha512" => [Primitive::Sha512, Primitive::Sha512Many],
        name => [name.parse().unwrap(), format!("{name}_many").parse().unwrap()],
    }
}

pub fn of_aead(algorithm: aead::Algorithm) -> &'static [Primitive] {
    match algorithm {
        aead::Algorithm::ChaCha20Poly1305 => &[Primitive::ChaCha20, Primitive::Poly1305],
        _ => &[Primitive::AesGcm],
    }
}

/// Every length to 1,100, then every count of blocks of 16 bytes to 4 KiB, which takes the largest kernels twice
/// and every mixture of the others, then some long ones.
pub fn lengths() -> impl Iterator<Item = usize> {
    let middle = (1101..4500).step_by(if is_full() { 1 } else { 15 });
    (0..=1100).chain(middle).chain([2048, 4096, 8191, 16_383, 16_384, 16_385, LONGEST])
}

pub fn bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    rng.fill(&mut bytes);
    bytes
}

pub fn array<const N: usize>(rng: &mut Rng) -> [u8; N] {
    std::array::from_fn(|_| rng.u8(..))
}

/// Random places that cut `len` bytes into pieces: empty, short, whole blocks and long.
pub fn pieces(rng: &mut Rng, len: usize) -> Vec<std::ops::Range<usize>> {
    let mut pieces = vec![];
    let mut start = 0;
    while start < len || rng.bool() {
        let size =
            [0, rng.usize(..20), rng.usize(..200), 16 << rng.usize(..4), rng.usize(..=len)][rng.usize(..5)];
        pieces.push(start..len.min(start + size));
        start = len.min(start + size);
    }
    pieces
}

/// Where a buffer lies between the guard pages.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    First,
    Last,
    /// At an odd address, which varies with the length.
    Odd,
}

impl Place {
    pub const ALL: [Self; 3] = [Self::First, Self::Last, Self::Odd];
}

/// Memory with a page on each side that faults.
pub struct Guarded(&'static mut [u8]);

impl Guarded {
    /// The mapping lasts until the process ends.
    pub fn new() -> Self {
        // SAFETY: the calls touch only a new mapping, and the slice is the part of it that is made writable.
        unsafe {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let len = (LONGEST + 128).next_multiple_of(page);
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let start = libc::mmap(std::ptr::null_mut(), len + 2 * page, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(start, libc::MAP_FAILED);
            assert_eq!(libc::mprotect(start.add(page), len, libc::PROT_READ | libc::PROT_WRITE), 0);
            Self(std::slice::from_raw_parts_mut(start.add(page).cast(), len))
        }
    }

    pub fn put(&mut self, place: Place, bytes: &[u8]) -> &mut [u8] {
        let start = match place {
            Place::First => 0,
            Place::Last => self.0.len() - bytes.len(),
            Place::Odd => (bytes.len() / 3 % 64) | 1,
        };
        let buffer = &mut self.0[start..][..bytes.len()];
        buffer.copy_from_slice(bytes);
        buffer
    }
}
