//! The X25519 of `examples/x25519.c`, built once on the portable C field and once on GMP.

use std::fs;
use std::hint::black_box;

use limbsmith_measure::Case;

use crate::contender::{Function, Limbs};
use crate::generated::{Loaded, generate, shell};
use crate::{Arguments, Result};

/// A ladder takes as long as thousands of multiplications, so fewer rounds are enough.
const ROUNDS: usize = 201;

/// Exports the example's ladder, and its own test without the printing.
const EXPORTS: &str = r#"
#include <stdio.h>
#define puts(...)
#define printf(...)
#define main self_test
#include "x25519.c"
void ladder(uint8_t *out, const uint8_t *secret, const uint8_t *point) { x25519(out, secret, point); }
"#;

pub fn compare(arguments: &Arguments) -> Result<()> {
    arguments.chosen(vec!["curve25519"], |name| name)?;
    let (ours, theirs) = (tempfile::tempdir()?, tempfile::tempdir()?);
    generate(&arguments.limbsmith, &["curve25519", "--name", "fe", "--target", "portable"], ours.path())?;
    fs::write(theirs.path().join("fe.h"), include_str!("ladder/fe.h"))?;

    let mut cases = Vec::new();
    for (folder, field) in [(ours.path(), "fe.c"), (theirs.path(), "-lgmp")] {
        fs::write(folder.join("x25519.c"), include_str!("../../examples/x25519.c"))?;
        fs::write(folder.join("exports.c"), EXPORTS)?;
        shell(
            &format!("{} -shared -fPIC -Wl,-Bsymbolic exports.c {field} -o ladder.so", arguments.cc),
            folder,
        )?;
        let library = Loaded::open(&folder.join("ladder.so"))?;
        if library.status("self_test")? != 0 {
            return Err(format!("the ladder on {field} misses the vector of RFC 7748").into());
        }
        cases.push(case(library.function("ladder")?));
    }
    let costs = limbsmith_measure::measure(&mut cases, ROUNDS)?;
    let (ours, theirs) = (costs[0].quartile, costs[1].quartile);
    println!("| Portable C | GMP mpn_sec | Speed |\n|--:|--:|--:|");
    println!("| {ours:.0} | {theirs:.0} | {:.2} |", theirs / ours);
    Ok(())
}

/// Each result is the next secret.
fn case(ladder: Function) -> Case<'static> {
    let (mut secret, point) = (Limbs([0x0123_4567_89ab_cdef; 16]), Limbs([9; 16]));
    Case::new(1, move |iterations| {
        for _ in 0..iterations {
            let secret = secret.0.as_mut_ptr();
            // SAFETY: each buffer has more than 32 bytes, and the ladder copies its inputs before it writes.
            unsafe { black_box(ladder)(secret, secret, point.0.as_ptr(), std::ptr::null()) }
        }
    })
}
