//! Runs on secrets, under Valgrind, big numbers to their limit, and what the C interface does not reach. Prints the paths that ran.

use limbsmith_crypto::big::{Choice, Modulus, Number};
use limbsmith_crypto::hpke::{Aead, Kdf, Kem, PrivateKey, PublicKey, Setup};
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Error, random};

unsafe extern "C" {
    fn hide(bytes: *mut u8, len: usize);
    fn publish(bytes: *mut u8, len: usize) -> i32;
}

/// A result must be secret until now, or memcheck has lost track on the way.
fn public<T: Copy>(result: &[T]) -> Vec<T> {
    let mut copy = result.to_vec();
    assert_eq!(unsafe { publish(copy.as_mut_ptr().cast(), size_of_val(result)) }, 1);
    copy
}

fn holds(choice: Choice) -> bool {
    public(&[u8::from(choice)]) == [1]
}

fn odd_number(len: usize, seed: u64) -> Result<Number, Error> {
    let mut words = Vec::from_iter((1..=len as u64).map(|place| !seed.wrapping_mul(place) | 1));
    unsafe { hide(words.as_mut_ptr().cast(), 8 * len) };
    Number::from_words(&words)
}

fn big(len: usize) -> Result<(), Error> {
    let [a, b, n] = [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f, 0x1656_67b1_9e37_79f9]
        .map(|seed| odd_number(len, seed));
    let (a, b, n) = (a?, b?, Modulus::new(&n?)?);
    assert!(!holds(a.equals(&b)) && holds(a.is_below(&b) ^ b.is_below(&a)));
    assert!(!holds(a.to_be_bytes(&mut [0; 3])));

    let (low, high) = a.mul_wide(&a.clone());
    let square = public(&[low.words(), high.words()].concat());
    if len <= 128 {
        assert_eq!(public(a.square()?.words()), square);
    }
    let residue = n.enter(&a);
    assert!(holds(n.leave(&n.square(&residue)).equals(&n.leave(&n.mul(&residue, &residue)))));
    let (inverse, exists) = n.invert(&a);
    assert_eq!(holds(exists), holds(n.leave(&n.mul(&residue, &n.enter(&inverse))).equals(&1.into())));

    let exponent = odd_number(1, 5)?;
    let [x, y] = [&a, &n.reduce(&a)].map(|base| n.pow(base, &exponent));
    assert!(holds(x.equals(&y) & !x.is_below(&y) | x.equals(&b)));
    Ok(())
}

fn hpke(kem: Kem, aead: Aead) -> Result<(), Error> {
    let (key, setup) = (PrivateKey::generate(kem)?, Setup::new(Kdf::HkdfSha256, aead, b""));
    let recipient = PublicKey::new(kem, &public(key.public_key().as_bytes()))?;
    let (mut message, mut sealed, mut opened) = ([0; 70], [0; 70 + 16], [0; 70]);
    random::fill(&mut message)?;

    let enc = setup.seal(&recipient, None, b"", &message, &mut sealed)?;
    setup.open(&public(enc.as_bytes()), &key, None, b"", &public(&sealed), &mut opened)?;
    assert_eq!(public(&opened), public(&message));
    let enc = setup.send_export(&recipient, None, b"", &mut message)?;
    setup.receive_export(&public(enc.as_bytes()), &key, None, b"", &mut opened)?;
    assert_eq!(public(&opened), public(&message));
    Ok(())
}

fn main() -> Result<(), Error> {
    let path = std::env::args().nth(1).expect("a path");
    for primitive in Primitive::ALL {
        let _ = primitive.force(&path);
    }
    // One block, the lengths with kernels of their own, and one, two and three levels of Karatsuba's method.
    [1, 16, 24, 32, 64, 72, 128, 256].into_iter().try_for_each(big)?;
    let ciphers = [Aead::Aes128Gcm, Aead::Aes256Gcm, Aead::ChaCha20Poly1305];
    Kem::ALL.iter().zip(ciphers.into_iter().cycle()).try_for_each(|(&kem, aead)| hpke(kem, aead))?;
    for primitive in Primitive::ALL {
        println!("{primitive} {}", primitive.path());
    }
    Ok(())
}
