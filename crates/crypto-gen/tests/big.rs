//! Runs the IFMA products of big numbers in the Lean model, and sees that damaged kernels are refused.

use dashu_int::UBig;
use fastrand::Rng;
use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use limbsmith_checker::model::{Argument, call};
use limbsmith_crypto_gen::big::prove;
use limbsmith_crypto_kernels::Function;
use limbsmith_crypto_kernels::big::{FORMS, Form, paths};
use limbsmith_ir::Image;
use limbsmith_ir::crypto::{Code, Task};

fn kernel(functions: &[Function<()>], name: &str) -> (Task, Image) {
    let function = functions.iter().find(|function| function.name == name).unwrap();
    let Code::Machine(image) = &function.kernels[0].code else { panic!("{name} is no machine code") };
    (function.task.clone(), image.clone())
}

/// The position of each cell's limb.
fn shifts(form: Form) -> impl Iterator<Item = usize> {
    let share = 8 / form.lanes;
    (0..form.limbs()).map(move |cell| 52 * (cell % share * form.vectors + cell / share))
}

fn cells(form: Form, numbers: &[UBig]) -> Vec<u8> {
    let limbs =
        numbers.iter().flat_map(|number| shifts(form).map(move |shift| (number >> shift) % (1u64 << 52)));
    limbs.flat_map(u64::to_le_bytes).collect()
}

#[test]
fn the_model_computes_montgomery_products_with_ifma() {
    let [ifma, ..] = paths();
    let (functions, mut rng) = ((ifma.build)(), Rng::with_seed(52));
    for (form, [mul, square, ..]) in FORMS {
        let mut numbers = || {
            let mut number = || UBig::from_le_bytes(&Vec::from_iter((0..8 * form.words).map(|_| rng.u8(..))));
            Vec::from_iter((0..form.lanes).map(|_| number() | UBig::ONE))
        };
        let (a, b, n) = (numbers(), numbers(), numbers());
        let k = n.iter().map(|n| u64::try_from(n % (UBig::ONE << 64)).unwrap()).flat_map(|n| {
            (0..6).fold(1u64, |k, _| k.wrapping_mul(k.wrapping_mul(n).wrapping_add(2))).to_le_bytes()
        });
        let k = Vec::from_iter(k);
        for (name, other) in [(mul, &b), (square, &a)] {
            let mut buffers = [cells(form, &a), cells(form, &n), k.clone(), cells(form, &b)];
            let arguments = Vec::from_iter((0..if name == mul { 4 } else { 3 }).map(Argument::Buffer));
            call(&kernel(&functions, name).1, &mut buffers, &arguments, || rng.u64(..)).unwrap();
            for (lane, bytes) in buffers[0].chunks(8 * form.limbs()).enumerate() {
                let limbs = bytes.chunks(8).zip(shifts(form));
                let product: UBig = limbs.map(|(limb, shift)| UBig::from_le_bytes(limb) << shift).sum();
                assert_eq!(
                    (product << (52 * form.limbs())) % &n[lane],
                    &a[lane] * &other[lane] % &n[lane],
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_kernel_that_lacks_an_addition_is_refused() {
    let [ifma, adx, _] = paths();
    let (ifma, adx) = ((ifma.build)(), (adx.build)());
    for (functions, name, mnemonic) in [
        (&adx, "mac_8x8", Mnemonic::Adcx),
        (&adx, "reduce", Mnemonic::Adox),
        (&adx, "diagonal", Mnemonic::Adox),
        (&adx, "square16", Mnemonic::Sbb),
        (&ifma, "square16x2", Mnemonic::Vpaddq),
    ] {
        let (task, mut image) = kernel(functions, name);
        assert!(prove(&task, 1, Code::Machine(image.clone()), &()).is_ok(), "{name}");
        let instructions = Decoder::new(64, &image.bytes[..image.code_len], DecoderOptions::NONE).into_iter();
        let last = instructions.filter(|instruction| instruction.mnemonic() == mnemonic).last().unwrap();
        image.bytes[last.ip() as usize..last.next_ip() as usize].fill(0x90);
        assert!(prove(&task, 1, Code::Machine(image), &()).is_err(), "{name}");
    }
}
