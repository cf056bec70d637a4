//! From random and boundary states, the model and the processor take the same step, or both fault.

use std::collections::BTreeMap;
use std::io::Write;

use fastrand::Rng;
use iced_x86::{CpuidFeature, Mnemonic, OpKind};
use limbsmith_checker::model::{State, step_all};

use crate::forms::{FORMS, disassemble};
use crate::single_step::Processor;
use crate::states::{operand_address, random_states};

fn runs_here(feature: &CpuidFeature) -> bool {
    match feature {
        CpuidFeature::ADX => is_x86_feature_detected!("adx"),
        CpuidFeature::AES => is_x86_feature_detected!("aes"),
        CpuidFeature::AVX => is_x86_feature_detected!("avx"),
        CpuidFeature::AVX2 => is_x86_feature_detected!("avx2"),
        // The harness itself needs AVX512BW, to load whole opmasks.
        CpuidFeature::AVX512F | CpuidFeature::AVX512BW => is_x86_feature_detected!("avx512bw"),
        CpuidFeature::AVX512DQ => runs_here(&CpuidFeature::AVX512F) && is_x86_feature_detected!("avx512dq"),
        CpuidFeature::AVX512VL => is_x86_feature_detected!("avx512vl"),
        CpuidFeature::AVX512_IFMA => is_x86_feature_detected!("avx512ifma"),
        CpuidFeature::BMI1 => is_x86_feature_detected!("bmi1"),
        CpuidFeature::BMI2 => is_x86_feature_detected!("bmi2"),
        CpuidFeature::LZCNT => is_x86_feature_detected!("lzcnt"),
        CpuidFeature::MOVBE => is_x86_feature_detected!("movbe"),
        CpuidFeature::PCLMULQDQ => is_x86_feature_detected!("pclmulqdq"),
        CpuidFeature::POPCNT => is_x86_feature_detected!("popcnt"),
        CpuidFeature::SHA => is_x86_feature_detected!("sha"),
        CpuidFeature::SSE3 => is_x86_feature_detected!("sse3"),
        CpuidFeature::SSE4_1 => is_x86_feature_detected!("sse4.1"),
        CpuidFeature::SSE4_2 => is_x86_feature_detected!("sse4.2"),
        CpuidFeature::SSSE3 => is_x86_feature_detected!("ssse3"),
        CpuidFeature::VAES => is_x86_feature_detected!("vaes"),
        CpuidFeature::VPCLMULQDQ => is_x86_feature_detected!("vpclmulqdq"),
        _ => true,
    }
}

/// Says how the processor's step differs from the model's, if it does.
fn difference(processor: &mut Processor, before: &State, modelled: Option<&State>) -> Option<String> {
    // SAFETY: the disassembler found the operands, and `random_states` aimed them at the state's memory.
    let mut actual = unsafe { processor.step(before) };
    let instruction = disassemble(&before.memory, before.pc);
    // A scan of 0 sets the zero flag and leaves its result undefined, which the model counts as a fault.
    if matches!(instruction.mnemonic(), Mnemonic::Bsf | Mnemonic::Bsr) {
        actual = actual.filter(|after| after.flags[1] == Some(false));
    }
    // Intel's manual has SHA's instructions fault on memory that is not aligned. AMD's processors let them run.
    if instruction.cpuid_features() == [CpuidFeature::SHA] && instruction.op1_kind() == OpKind::Memory {
        actual = actual.filter(|_| operand_address(&instruction, 1, before).is_multiple_of(16));
    }
    if let (Some(actual), Some(modelled)) = (&mut actual, modelled) {
        for (flag, defined) in actual.flags.iter_mut().zip(modelled.flags) {
            *flag = defined.and(*flag);
        }
    }
    (modelled != actual.as_ref()).then(|| {
        format!("{instruction}\nfrom      {before:x?}\nmodel     {modelled:x?}\nprocessor {actual:x?}")
    })
}

#[test]
fn every_form_agrees_with_the_processor() {
    let mut processor = Processor::new();
    let mut rng = Rng::with_seed(3);
    let (mut tested, mut total, mut faults, mut wrong) = (0, 0, 0, Vec::new());
    let mut skipped = BTreeMap::<_, usize>::new();
    for (form, seeds) in FORMS.iter() {
        if let Some(feature) = form.0.cpuid_features().iter().find(|feature| !runs_here(feature)) {
            *skipped.entry(feature).or_default() += 1;
            continue;
        }
        let mut states = random_states(seeds, crate::cases(form), processor.start(), &mut rng);
        states.iter_mut().for_each(Processor::clear_missing_lanes);
        total += states.len();
        let steps = step_all(&states);
        let mut differences = states.iter().zip(&steps).filter_map(|(before, step)| {
            difference(&mut processor, before, step.as_ref().map(|step| &step.after))
        });
        if let Some(difference) = differences.next() {
            eprintln!("{form:?}: {difference}");
            wrong.push(form);
        }
        let completed = steps.iter().flatten().count();
        assert!(completed >= states.len() / 10, "{form:?} ran without a fault only {completed} times");
        faults += states.len() - completed;
        tested += 1;
    }
    for (feature, count) in skipped {
        // Not through `eprintln`, which is captured when a test passes.
        writeln!(std::io::stderr(), "SKIPPED: {count} forms, as this processor lacks {feature:?}").unwrap();
    }
    assert!(wrong.is_empty(), "the model is wrong about {wrong:?}");
    println!("{tested} forms agree on {total} states, of which {faults} fault");
}
