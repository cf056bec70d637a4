//! Runs X25519's kernels for IFMA in the Lean model, as many processors cannot run them.

use dashu_int::UBig;
use limbsmith::{Field, Formulas, Prime, TuningChoice, prove_lanes};
use limbsmith_checker::model::{Argument, call};
use limbsmith_ir::lanes::Isa;

const LANES: usize = 8;
const SWAPS: u32 = 0b1011_0010;

#[test]
fn a_step_in_ifma_is_a_round_of_rfc_7748() {
    let prime: Prime = "curve25519".parse().unwrap();
    let p = prime.value().clone();
    let formula =
        Formulas::from_text("use ladder_step with a24 = 121665").definitions(&p).unwrap().remove(0).formula;
    let field = Field::prove_part(prime, TuningChoice::Shipped, &["zero"], Vec::new()).unwrap();
    let [load, store, step] =
        &prove_lanes(field.layout(), LANES, Isa::Avx512Ifma, &formula, None).unwrap()[..]
    else {
        panic!("there are three functions")
    };
    let size = 8 * LANES * step.layout().limbs.len();
    let mut rng = fastrand::Rng::with_seed(7748);
    // x1, x2, z2, x3 and z3. The scalar field stores the integers themselves.
    let inputs =
        [(); 5].map(|()| [(); LANES].map(|()| UBig::from_le_bytes(&[(); 32].map(|()| rng.u8(..))) % &p));
    let mut convert = |image, input: Vec<u8>, size| {
        let mut buffers = [vec![0; size], input];
        call(image, &mut buffers, &[0, 1].map(Argument::Buffer), || rng.u64(..)).unwrap();
        buffers[0].clone()
    };
    let bytes = |value: &UBig| value.to_le_bytes().into_vec().into_iter().chain([0; 32]).take(32);
    let mut vectors =
        inputs.each_ref().map(|row| convert(load.code(), row.iter().flat_map(bytes).collect(), size));

    let state = [1, 2, 3, 4].map(Argument::Buffer);
    let arguments = [&state[..], &[Argument::Bits(SWAPS), Argument::Buffer(0)], &state].concat();
    call(step.code(), &mut vectors, &arguments, || 0x5a5a_5a5a_5a5a_5a5a).unwrap();

    let outputs = [1, 2, 3, 4].map(|index| convert(store.code(), vectors[index].clone(), 32 * LANES));
    for lane in 0..LANES {
        let order = if SWAPS >> lane & 1 == 1 { [0, 3, 4, 1, 2] } else { [0, 1, 2, 3, 4] };
        let [x1, x2, z2, x3, z3] = order.map(|index| &inputs[index][lane]);
        let minus = |a: &UBig, b: &UBig| a + &p - b % &p;
        let (aa, bb) = ((x2 + z2).pow(2), minus(x2, z2).pow(2));
        let (e, da, cb) = (minus(&aa, &bb), minus(x3, z3) * (x2 + z2), (x3 + z3) * minus(x2, z2));
        let expected =
            [&aa * &bb, &e * (&aa + &e * 121665u32), (&da + &cb).pow(2), x1 * minus(&da, &cb).pow(2)];
        let found = outputs.each_ref().map(|row| UBig::from_le_bytes(&row[32 * lane..][..32]) % &p);
        assert_eq!(found, expected.map(|value| value % &p), "lane {lane}");
    }
}
