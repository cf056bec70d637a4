//! Uses the library without `std` or an allocator. The C library supplies only the entry and `memcpy`.

#![no_std]
#![no_main]

use limbsmith_crypto::{Nonce, aead, hash};

#[link(name = "c")]
unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    abort()
}

/// The precompiled `core` names it, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let digest = hash::sha256(b"abc");
    assert_eq!(digest[..4], [0xba, 0x78, 0x16, 0xbf]);
    for &algorithm in aead::Algorithm::ALL {
        let (key, mut data) = (aead::Key::new(algorithm, &digest[..algorithm.key_len()]).unwrap(), [7; 100]);
        let tag = key.seal_in_place(Nonce::new([0; 12]), b"", &mut data).unwrap();
        key.open_in_place(Nonce::new([0; 12]), b"", &mut data, &tag).unwrap();
        assert_eq!(data, [7; 100]);
    }
    0
}
