//! RustCrypto's traits.

use aead::inout::InOutBuf;
use aead::{AeadInOut, KeyInit};
use digest::common::BlockSizeUser;
use digest::{Digest, FixedOutputReset};
use limbsmith_crypto::rustcrypto::*;
use limbsmith_crypto::{aead::Algorithm as Cipher, hash::Algorithm as Hash};

use crate::openssl;

fn hashes<D: Digest + FixedOutputReset + BlockSizeUser>(algorithm: Hash, block: usize) {
    let expected = openssl::digest(algorithm, [&[7; 300][..]]);
    assert_eq!(D::digest([7; 300])[..], expected);
    let mut hasher = D::new().chain_update([7; 1]).chain_update([7; 299]);
    assert_eq!(hasher.finalize_reset()[..], expected);
    assert_eq!(hasher.chain_update([7; 300]).finalize()[..], expected);
    assert_eq!(D::block_size(), block);
}

#[test]
fn digest() {
    hashes::<Sha224>(Hash::Sha224, 64);
    hashes::<Sha256>(Hash::Sha256, 64);
    hashes::<Sha384>(Hash::Sha384, 128);
    hashes::<Sha512>(Hash::Sha512, 128);
    hashes::<Blake2b512>(Hash::Blake2b, 128);
    hashes::<Blake2s256>(Hash::Blake2s, 64);
}

fn seals<A: AeadInOut + KeyInit>(algorithm: Cipher) {
    let (key, message) = (&[1; 32][..algorithm.key_len()], [2; 100]);
    let (cipher, nonce) = (A::new_from_slice(key).unwrap(), [3; 12][..].try_into().unwrap());
    let mut data = [0; 100];
    let tag =
        cipher.encrypt_inout_detached(nonce, b"ad", InOutBuf::new(&message, &mut data).unwrap()).unwrap();
    let sealed = openssl::seal(algorithm, key, [3; 12], b"ad", &message);
    assert_eq!([&data[..], &tag].concat(), sealed);
    assert_eq!(
        cipher.decrypt_inout_detached(nonce, b"other", data[..].as_mut().into(), &tag),
        Err(aead::Error)
    );
    assert_eq!(data, sealed[..100]);
    assert_eq!(cipher.decrypt_inout_detached(nonce, b"ad", data[..].as_mut().into(), &tag), Ok(()));
    assert_eq!(data, message);
}

#[test]
fn aead() {
    seals::<ChaCha20Poly1305>(Cipher::ChaCha20Poly1305);
    seals::<Aes128Gcm>(Cipher::Aes128Gcm);
    seals::<Aes256Gcm>(Cipher::Aes256Gcm);
}
