//! Whatever the Lean decoder accepts, iced-x86 reads the same way.

use fastrand::Rng;
use iced_x86::{Instruction, Mnemonic, OpKind, Register};
use limbsmith_checker::model::{Decoded, decode_all};

use crate::forms::{self, disassemble};

fn lower(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn address(instruction: &Instruction) -> String {
    let mut parts = Vec::new();
    let mut displacement = instruction.memory_displacement64() as i64;
    if instruction.memory_base() == Register::RIP {
        displacement -= instruction.len() as i64;
    }
    if instruction.memory_base() != Register::None {
        parts.push(lower(instruction.memory_base()));
    }
    if instruction.memory_index() != Register::None {
        parts.push(format!("{}*{}", lower(instruction.memory_index()), instruction.memory_index_scale()));
    }
    parts.push(displacement.to_string());
    format!("[{}]", parts.join("+"))
}

fn operand(instruction: &Instruction, index: u32) -> String {
    match instruction.op_kind(index) {
        OpKind::Register => lower(instruction.op_register(index)),
        OpKind::Memory if instruction.mnemonic() == Mnemonic::Lea => address(instruction),
        OpKind::Memory => format!("m{}{}", 8 * instruction.memory_size().size(), address(instruction)),
        OpKind::NearBranch64 => (instruction.near_branch64() as i64 - instruction.len() as i64).to_string(),
        OpKind::Immediate8to32 => format!("{:#x}", instruction.immediate(index) as u32),
        _ => format!("{:#x}", instruction.immediate(index)),
    }
}

/// iced's reading, in the words of `lean/Limbsmith/Wire/Model.lean`.
fn expected(bytes: &[u8]) -> Decoded {
    let instruction = disassemble(bytes, 0);
    let operands = (0..instruction.op_count()).map(|index| operand(&instruction, index));
    let words: Vec<String> = [lower(instruction.mnemonic())].into_iter().chain(operands).collect();
    Decoded { len: instruction.len(), text: words.join(" ") }
}

/// Returns how many of the strings the model decoded.
fn compare(codes: &[Vec<u8>]) -> usize {
    let decoded = codes.iter().zip(decode_all(codes)).filter_map(|(bytes, decoded)| Some((bytes, decoded?)));
    decoded.map(|(bytes, decoded)| assert_eq!(decoded, expected(bytes), "{bytes:02x?}")).count()
}

#[test]
fn every_form_agrees_with_the_disassembler() {
    let mut rng = Rng::with_seed(1);
    let mut count = compare(&forms::probes());
    for seeds in forms::discover().values() {
        let mut codes = forms::instances(seeds, crate::cases_per_form(), &mut rng);
        count += compare(&codes);
        // Near misses: other opcodes, stray prefixes and reserved bits.
        for bytes in &mut codes {
            forms::mutate(&mut bytes[..5], &mut rng);
        }
        count += compare(&codes);
    }
    println!("{count} encodings agree");
}

#[test]
fn random_bytes_agree_with_the_disassembler() {
    let mut rng = Rng::with_seed(2);
    let mut random = || (0..forms::MAX_LEN).map(|_| rng.u8(..)).collect();
    let codes: Vec<Vec<u8>> = (0..200 * crate::cases_per_form()).map(|_| random()).collect();
    assert!(compare(&codes) > codes.len() / 10);
}

#[test]
fn a_truncated_instruction_does_not_decode() {
    for seeds in forms::discover().values() {
        let cut = seeds[0][..disassemble(&seeds[0], 0).len() - 1].to_vec();
        assert_eq!(decode_all(&[cut]), [None], "{:02x?}", seeds[0]);
    }
}
