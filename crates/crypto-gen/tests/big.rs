//! Damaged kernels of big numbers are refused.

use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use limbsmith_crypto_gen::big::prove;
use limbsmith_crypto_kernels::Function;
use limbsmith_crypto_kernels::big::paths;
use limbsmith_ir::Image;
use limbsmith_ir::crypto::{Code, Task};

fn kernel(functions: &[Function<()>], name: &str) -> (Task, Image) {
    let function = functions.iter().find(|function| function.name == name).unwrap();
    let Code::Machine(image) = &function.kernels[0].code else { panic!("{name} is no machine code") };
    (function.task.clone(), image.clone())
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
