//! Finds the instruction forms that the model decodes, and makes random instances of them.

use std::collections::BTreeMap;

use fastrand::Rng;
use iced_x86::{Code, Decoder, DecoderOptions, Instruction, OpKind};
use limbsmith_checker::model::decode_all;

/// The longest that an instruction can be.
pub const MAX_LEN: usize = 15;

/// An opcode at one operand size, and whether it has a memory operand.
pub type Form = (Code, bool);

pub fn disassemble(bytes: &[u8], address: u64) -> Instruction {
    Decoder::with_ip(64, bytes, address, DecoderOptions::NONE).decode()
}

fn form(bytes: &[u8]) -> Form {
    let instruction = disassemble(bytes, 0);
    (instruction.code(), instruction.op_kinds().any(|kind| kind == OpKind::Memory))
}

/// Every opcode of every map, under the prefixes that select opcodes, with each `reg` field, on a register
/// and on memory. Immediates are 1.
pub fn probes() -> Vec<Vec<u8>> {
    let mut starts = vec![vec![0xf3, 0x0f, 0x1e, 0xfa]];
    for prefix in [&[][..], &[0x66], &[0xf2], &[0xf3]] {
        for rex in [&[][..], &[0x41], &[0x48]] {
            for escape in [&[][..], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a]] {
                starts.push([prefix, rex, escape].concat());
            }
        }
    }
    for prefix in 0..4 {
        starts.push(vec![0xc5, 0xf8 | prefix]);
        for (map, wide) in (1..=3).flat_map(|map| [(map, 0), (map, 0x80)]) {
            starts.push(vec![0xc4, 0xe0 | map, wide | 0x78 | prefix]);
        }
    }
    let mut probes = Vec::new();
    for start in starts {
        for opcode in 0..=255 {
            for modrm in (0..8).flat_map(|reg| [reg << 3, 0xc1 | reg << 3]) {
                let mut bytes = [&start[..], &[opcode, modrm]].concat();
                bytes.resize(MAX_LEN, 1);
                probes.push(bytes);
            }
        }
    }
    probes
}

fn modelled(candidates: Vec<Vec<u8>>) -> impl Iterator<Item = Vec<u8>> {
    decode_all(&candidates).into_iter().zip(candidates).filter_map(|(decoded, bytes)| decoded.map(|_| bytes))
}

/// Each modelled form, with some encodings of it.
pub fn discover() -> BTreeMap<Form, Vec<Vec<u8>>> {
    let mut forms = BTreeMap::<Form, Vec<_>>::new();
    for bytes in modelled(probes()) {
        forms.entry(form(&bytes)).or_default().push(bytes);
    }
    assert!(forms.len() > 300, "only {} forms were found", forms.len());
    forms
}

/// Changes one byte, often to a value with a special meaning in ModRM, SIB or an immediate.
pub fn mutate(bytes: &mut [u8], rng: &mut Rng) {
    let at = rng.usize(..bytes.len());
    bytes[at] = match rng.u8(..4) {
        0 => bytes[at] ^ 1 << rng.u8(..8),
        1 => rng.choice([0, 1, 0x1f, 0x20, 0x24, 0x25, 0x3f, 0x7f, 0x80, 0xff]).unwrap(),
        2 => bytes[at] & 0x38 | rng.u8(..) & 0xc0 | rng.u8(4..6),
        _ => rng.u8(..),
    };
}

/// Modelled instructions of the same form as `seeds`, with random registers, addresses and immediates.
pub fn instances(seeds: &[Vec<u8>], count: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
    let wanted = form(&seeds[0]);
    let mut vary = || {
        let mut bytes = rng.choice(seeds).unwrap().clone();
        for _ in 0..24 {
            let mut changed = bytes.clone();
            mutate(&mut changed[..disassemble(&bytes, 0).len()], rng);
            if form(&changed) == wanted {
                bytes = changed;
            }
        }
        bytes
    };
    let mut found = Vec::new();
    while found.len() < count {
        found.extend(modelled((0..count).map(|_| vary()).collect()));
    }
    found.truncate(count);
    found
}
