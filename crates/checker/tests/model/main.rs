//! Compares the Lean model of x86-64 with a disassembler and with the processor.
//!
//! A wrong model voids every proof. The forms to test are found by probing the Lean decoder, so an
//! instruction that is added to the model is tested with no change here.

mod disassembler;
mod effects;
mod forms;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod processor;
mod reading;
mod shapes;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod single_step;
mod states;

fn is_full() -> bool {
    std::env::var_os("LIMBSMITH_FULL").is_some()
}

/// How many cases a form gets. Each operation of AVX-512 has a dozen forms, which share its meaning.
fn cases(form: &forms::Form) -> usize {
    match form.0.encoding() {
        _ if is_full() => 1_000,
        iced_x86::EncodingKind::EVEX => 10,
        _ => 20,
    }
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
#[test]
fn every_form_agrees_with_the_processor() {
    eprintln!("SKIPPED: this is not x86-64 Linux");
}
