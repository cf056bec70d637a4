//! Runs the paths for AVX-512 in the Lean model, as many processors cannot run them.
//!
//! Each kernel is called, and its result is compared with the library's, on the path that this processor has.
//! The library's own tests tie that to the standards. Without `LIMBSMITH_FULL=1`, only the kernels of one block run.

use limbsmith_checker::crypto::{Signature, signature};
use limbsmith_checker::model::{Argument, call};
use limbsmith_crypto::hash::{self, Algorithm};
use limbsmith_crypto::{Nonce, aead, chacha20, poly1305};
use limbsmith_crypto_gen::{Draft, paths};
use limbsmith_ir::crypto::Code;

/// The key and the nonce of RFC 8439, section 2.4.2.
const KEY: [u8; 32] = *b"\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\
    \x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f";
const NONCE: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 0x4a, 0, 0, 0, 0];

/// SHA-512's first state. The top halves are SHA-256's, and BLAKE2 starts from the same.
const IV: [u64; 8] = [
    0x6a09e667f3bcc908,
    0xbb67ae8584caa73b,
    0x3c6ef372fe94f82b,
    0xa54ff53a5f1d36f1,
    0x510e527fade682d1,
    0x9b05688c2b3e6c1f,
    0x1f83d9abfb41bd6b,
    0x5be0cd19137e2179,
];

struct Path(Vec<Draft>);

impl Path {
    fn new(algorithm: &str, name: &str) -> Self {
        let path = paths().into_iter().find(|path| (path.algorithm, path.name) == (algorithm, name));
        Self(path.expect("there is such a path").drafts())
    }

    fn kernels(&self, function: &str) -> Vec<&Draft> {
        let is_full = std::env::var("LIMBSMITH_FULL").is_ok_and(|value| value == "1");
        let kernels =
            self.0.iter().filter(|draft| draft.function == function && (is_full || draft.blocks == 1));
        let kernels = Vec::from_iter(kernels);
        assert!(!kernels.is_empty(), "there is no function {function}");
        kernels
    }

    fn smallest(&self, function: &str) -> &Draft {
        self.kernels(function).pop().unwrap()
    }
}

fn contract(kernel: &Draft) -> Signature {
    signature(&kernel.task, kernel.blocks).unwrap()
}

fn size(kernel: &Draft, param: usize) -> usize {
    let buffer = &contract(kernel).buffers[param];
    buffer.width * buffer.count
}

/// Gives the buffers as the kernel leaves them. One that is passed empty is filled with zeros first.
fn run(kernel: &Draft, buffers: &[&[u8]]) -> Vec<Vec<u8>> {
    let Code::Machine(image) = &kernel.code else { panic!("{} is not machine code", kernel.function) };
    let filled = |(param, buffer): (usize, &&[u8])| {
        let buffer = if buffer.is_empty() { vec![0; size(kernel, param)] } else { buffer.to_vec() };
        assert_eq!(buffer.len(), size(kernel, param), "parameter {param} of {}", kernel.function);
        buffer
    };
    let mut buffers = Vec::from_iter(buffers.iter().enumerate().map(filled));
    let arguments = Vec::from_iter((0..buffers.len()).map(Argument::Buffer));
    let mut rng = fastrand::Rng::with_seed(1);
    call(image, &mut buffers, &arguments, || rng.u64(..)).unwrap();
    buffers
}

fn random(len: usize, seed: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    std::iter::repeat_with(|| rng.u8(..)).take(len).collect()
}

#[test]
fn chacha20() {
    for kernel in Path::new("chacha20", "avx512").kernels("xor") {
        let state = [&b"expand 32-byte k"[..], &KEY, &1u32.to_le_bytes(), &NONCE].concat();
        let mut data = random(size(kernel, 1), 0);
        let found = run(kernel, &[&state, &data]);
        chacha20::Key::new(&KEY).xor(Nonce::new(NONCE), 1, &mut data).unwrap();
        assert_eq!(found[1], data, "{} blocks", kernel.blocks);
    }
}

/// Hashes a message of its own in each stream. The first is the standards' "abc" if that fills the kernel.
fn check_hash(kernel: &Draft, algorithm: Algorithm, word: usize) {
    let (streams, len) = (contract(kernel).streams, size(kernel, 1));
    let is_sha2 = matches!(algorithm, Algorithm::Sha256 | Algorithm::Sha512);
    let message = |stream| match (stream, kernel.blocks) {
        (0, 1) => b"abc".to_vec(),
        _ => random(len - 2 * word - 1 - stream, stream),
    };
    let messages = Vec::from_iter((0..streams).map(message));
    let padded = Vec::from_iter(messages.iter().map(|message| {
        let mut padded = [message, &[if is_sha2 { 0x80 } else { 0 }][..]].concat();
        padded.resize(len - 8, 0);
        padded.extend((if is_sha2 { 8 * message.len() as u64 } else { 0 }).to_be_bytes());
        padded
    }));
    let initial = |message: &Vec<u8>| {
        let mut words = IV.map(|it| it >> (64 - 8 * word)).to_vec();
        if !is_sha2 {
            words[0] ^= 0x0101_0000 | (8 * word) as u64;
            words.extend([message.len().wrapping_sub(len) as u64, 0, !0, 0]);
        }
        words
    };
    let states = Vec::from_iter(messages.iter().map(initial));
    let rows = (0..states[0].len()).flat_map(|index| states.iter().map(move |state| state[index]));
    let state = Vec::from_iter(rows.flat_map(|it| it.to_le_bytes().into_iter().take(word)));
    let found =
        run(kernel, &Vec::from_iter([&state].into_iter().chain(&padded).map(Vec::as_slice))).remove(0);
    for (stream, message) in messages.iter().enumerate() {
        let words = found.chunks(word).skip(stream).step_by(streams).take(8);
        let digest =
            words.flat_map(|it| if is_sha2 { it.iter().rev().copied().collect() } else { it.to_vec() });
        let expected = hash::digest(algorithm, message);
        assert_eq!(
            Vec::from_iter(digest),
            expected.as_ref(),
            "{algorithm}, {} blocks, stream {stream}",
            kernel.blocks
        );
    }
}

#[test]
fn sha2() {
    for (name, algorithm, word) in [("sha256", Algorithm::Sha256, 4), ("sha512", Algorithm::Sha512, 8)] {
        for name in [name.to_owned(), format!("{name}_many")] {
            for kernel in Path::new(&name, "avx512").kernels("compress") {
                check_hash(kernel, algorithm, word);
            }
        }
    }
}

/// A kernel of several blocks cannot end a message, so it is compared with the kernel of one.
#[test]
fn blake2() {
    for (name, algorithm, word) in [("blake2s", Algorithm::Blake2s, 4), ("blake2b", Algorithm::Blake2b, 8)] {
        for name in [name.to_owned(), format!("{name}_many")] {
            let path = Path::new(&name, "avx512");
            let single = path.smallest("compress");
            check_hash(single, algorithm, word);
            for kernel in path.kernels("compress").into_iter().filter(|kernel| kernel.blocks > 1) {
                let buffers =
                    Vec::from_iter((0..=contract(kernel).streams).map(|it| random(size(kernel, it), it)));
                let stepwise = (0..kernel.blocks).fold(buffers[0].clone(), |state, block| {
                    let blocks = buffers[1..].iter().map(|data| &data[16 * word * block..][..16 * word]);
                    run(single, &Vec::from_iter([&state[..]].into_iter().chain(blocks))).remove(0)
                });
                assert_eq!(run(kernel, &Vec::from_iter(buffers.iter().map(Vec::as_slice)))[0], stepwise);
            }
        }
    }
}

#[test]
fn poly1305() {
    let (scalar, key) = (Path::new("poly1305", "x86_64"), random(32, 0));
    let [state, r, _] = run(scalar.smallest("start"), &[&[], &[], &key[..16]]).try_into().unwrap();
    for name in ["avx512", "ifma"] {
        let path = Path::new("poly1305", name);
        let table = run(path.smallest("prepare"), &[&[], &r]).remove(0);
        let mut message = random(size(path.smallest("enter"), 2), 1);
        let mut lanes = run(path.smallest("enter"), &[&[], &state, &message]).remove(0);
        for kernel in path.kernels("update") {
            let data = random(size(kernel, 1), kernel.blocks);
            lanes = run(kernel, &[&lanes, &data, &table]).remove(0);
            message.extend(data);
        }
        let state = run(path.smallest("leave"), &[&[], &lanes, &r]).remove(0);
        let tag = run(scalar.smallest("finish"), &[&[], &state, &key[16..]]).remove(0);
        assert_eq!(tag, poly1305::Key::new(key.first_chunk().unwrap()).sign(&message).to_bytes(), "{name}");
    }
}

#[test]
fn aes_gcm() {
    let ghash = Path::new("ghash", "avx512");
    for (bits, algorithm) in [(128, aead::Algorithm::Aes128Gcm), (256, aead::Algorithm::Aes256Gcm)] {
        let [aes, gcm] = ["aes", "gcm"].map(|name| Path::new(&format!("{name}{bits}"), "avx512"));
        let key = &KEY[..bits / 8];
        let round_keys = run(aes.smallest("expand"), &[&[], key]).remove(0);
        let block =
            |counter: &[u8], data: &[u8]| run(aes.smallest("ctr"), &[counter, data, &round_keys]).remove(1);
        let table = run(ghash.smallest("prepare"), &[&[], &block(&[], &[])]).remove(0);
        let counter = |count: u32| [&NONCE[..], &count.to_be_bytes()].concat();
        let tag = |hash: &[u8], len: usize| {
            let lengths = (8 * len as u128).to_be_bytes();
            block(&counter(1), &run(ghash.smallest("update"), &[hash, &lengths, &table])[0])
        };
        // A message, its ciphertext and its tag.
        let sealed = |kernel| {
            let message = random(size(kernel, 1), 0);
            let mut text = message.clone();
            let tag =
                aead::Key::new(algorithm, key).unwrap().seal_in_place(Nonce::new(NONCE), &[], &mut text);
            (message, text, tag.unwrap().to_bytes())
        };
        for kernel in aes.kernels("ctr") {
            let (message, text, _) = sealed(kernel);
            assert_eq!(run(kernel, &[&counter(2), &message, &round_keys])[1], text);
        }
        for kernel in ghash.kernels("update") {
            let (_, text, expected) = sealed(kernel);
            assert_eq!(tag(&run(kernel, &[&[], &text, &table])[0], text.len()), expected);
        }
        let (state, both) = ([counter(2), vec![0; 16]].concat(), [&round_keys[..], &table].concat());
        for kernel in gcm.kernels("seal").into_iter().chain(gcm.kernels("open")) {
            let (message, text, expected) = sealed(kernel);
            let (input, output) = if kernel.function == "seal" { (message, text) } else { (text, message) };
            let found = run(kernel, &[&state, &input, &both]);
            assert_eq!((&found[1], &tag(&found[0][16..], input.len())[..]), (&output, &expected[..]));
        }
    }
}
