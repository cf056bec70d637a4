//! HPKE: the RFC's vectors on every path, and refusals. `tests/test_crypto_hpke.py` compares with another library.

use std::collections::HashMap;

use limbsmith_crypto::Error;
use limbsmith_crypto::hpke::{Aead, Kdf, Kem, PrivateKey, PublicKey, Setup};
use limbsmith_crypto::provider::Primitive;

use crate::support::on_each_path;
use crate::vectors::hex;

const MESSAGE: &[u8; 29] = b"Beauty is truth, truth beauty";
const PSK: &str = "0247fd33b913760fa1fa51e1892d9f307fbe65eb171e8132c2af18555a738b82";

fn check_vector(vector: &HashMap<&str, &str>, path: &str) {
    let number = |name| vector[name].parse::<u16>().unwrap();
    let (kem, aead) = (Kem::try_from(number("kem_id")).unwrap(), Aead::try_from(number("aead_id")).unwrap());
    let (mut setup, psk) =
        (Setup::new(number("kdf_id").try_into().unwrap(), aead, b"Ode on a Grecian Urn"), hex(PSK));
    if number("mode") % 2 == 1 {
        setup = setup.with_psk(&psk, b"Ennyn Durin aran Moria").unwrap();
    }
    let recipient = PrivateKey::derive(kem, &hex(vector["ikmR"])).unwrap();
    let author = vector.get("ikmS").map(|seed| PrivateKey::derive(kem, &hex(seed)).unwrap());
    assert_eq!(recipient.as_bytes(), hex(vector["skRm"]), "{path}");

    let seed = hex(vector["ikmE"]);
    let (enc, mut sender) = setup.sender_from_seed(recipient.public_key(), author.as_ref(), &seed).unwrap();
    assert_eq!(enc.as_bytes(), hex(vector["enc"]), "{path}");
    let author = author.as_ref().map(PrivateKey::public_key);
    let mut receiver = setup.receiver(enc.as_bytes(), &recipient, author).unwrap();

    let mut compared = 0;
    for sequence in (0..=256).filter(|_| aead != Aead::ExportOnly) {
        let (ad, mut sealed, mut opened) = (format!("Count-{sequence}"), [0; 29 + 16], [0; 29]);
        sender.seal(ad.as_bytes(), MESSAGE, &mut sealed).unwrap();
        receiver.open(ad.as_bytes(), &sealed, &mut opened).unwrap();
        assert_eq!(&opened, MESSAGE);
        if let Some(expected) = vector.get(&*format!("ct{sequence}")) {
            assert_eq!(sealed[..], hex(expected), "{path}");
            compared += 1;
        }
    }
    assert_eq!(compared, if aead == Aead::ExportOnly { 0 } else { 6 });
    for (index, purpose) in [&b""[..], &[0], b"TestContext"].into_iter().enumerate() {
        let mut secrets = [[0; 32]; 2];
        sender.export(purpose, &mut secrets[0]).unwrap();
        receiver.export(purpose, &mut secrets[1]).unwrap();
        assert_eq!(secrets.concat(), hex(vector[&*format!("export{index}")]).repeat(2), "{path}");
    }
}

#[test]
fn the_vectors_of_rfc_9180() {
    use Primitive::{AesGcm, ChaCha20, Curve25519, P256, P521, Poly1305, Sha256, Sha512};
    let paragraphs = include_str!("rfc9180.txt").split("\n\n").skip(1);
    let vectors =
        Vec::from_iter(paragraphs.map(|text| text.lines().filter_map(|line| line.split_once(' ')).collect()));
    assert_eq!(vectors.len(), 28);
    on_each_path(&[Curve25519, P256, P521, Sha256, Sha512, AesGcm, ChaCha20, Poly1305], |path| {
        vectors.iter().for_each(|vector| check_vector(vector, path));
    });
}

#[test]
fn both_sides_must_agree_on_everything() {
    for &kem in Kem::ALL {
        let [recipient, author, other] = [(); 3].map(|()| PrivateKey::generate(kem).unwrap());
        let plain = Setup::new(Kdf::HkdfSha384, Aead::Aes256Gcm, b"info");
        let (setup, mut sealed) = (plain.with_psk(&[1; 32], b"id").unwrap(), [0; 29 + 16]);
        let enc = setup.seal(recipient.public_key(), Some(&author), b"ad", MESSAGE, &mut sealed).unwrap();
        let open = |setup: Setup<'_>, enc: &PublicKey, recipient, author: Option<&PrivateKey>| {
            setup.open(
                enc.as_bytes(),
                recipient,
                author.map(PrivateKey::public_key),
                b"ad",
                &sealed,
                &mut [0; 29],
            )
        };
        assert_eq!(open(setup, &enc, &recipient, Some(&author)), Ok(()));
        let other_info = Setup::new(Kdf::HkdfSha384, Aead::Aes256Gcm, b"other").with_psk(&[1; 32], b"id");
        let verdicts = [
            open(plain, &enc, &recipient, Some(&author)),
            open(other_info.unwrap(), &enc, &recipient, Some(&author)),
            open(plain.with_psk(&[2; 32], b"id").unwrap(), &enc, &recipient, Some(&author)),
            open(plain.with_psk(&[1; 32], b"di").unwrap(), &enc, &recipient, Some(&author)),
            open(setup, other.public_key(), &recipient, Some(&author)),
            open(setup, &enc, &other, Some(&author)),
            open(setup, &enc, &recipient, Some(&other)),
            open(setup, &enc, &recipient, None),
        ];
        assert_eq!(verdicts, [Err(Error::Unauthentic); 8], "{kem}");

        let (mut sent, mut received) = ([0; 50], [1; 50]);
        let enc = setup.send_export(recipient.public_key(), None, b"purpose", &mut sent).unwrap();
        setup.receive_export(enc.as_bytes(), &recipient, None, b"purpose", &mut received).unwrap();
        assert_eq!(sent, received);
    }
}

#[test]
fn a_call_that_fails_does_not_count() {
    let key = PrivateKey::generate(Kem::X25519).unwrap();
    let setup = Setup::new(Kdf::HkdfSha256, Aead::ChaCha20Poly1305, b"");
    let (enc, mut sender) = setup.sender(key.public_key(), None).unwrap();
    let mut receiver = setup.receiver(enc.as_bytes(), &key, None).unwrap();
    assert_eq!(sender.seal(b"", MESSAGE, &mut [0; 29]), Err(Error::InvalidLength));

    let (mut first, mut second) = (*MESSAGE, *MESSAGE);
    let tags = [&mut first, &mut second].map(|data| sender.seal_in_place(b"", data).unwrap());
    assert_eq!(receiver.open_in_place(b"", &mut second, &tags[1]), Err(Error::Unauthentic));
    assert_eq!(receiver.open_in_place(b"", &mut first.clone(), &tags[0]), Ok(()));
    assert_eq!(receiver.open_in_place(b"", &mut first, &tags[0]), Err(Error::Unauthentic));
    assert_eq!(receiver.open_in_place(b"", &mut second, &tags[1]), Ok(()));
    assert_eq!(&second, MESSAGE);
}

#[test]
fn bad_input_is_refused() {
    let setup = Setup::new(Kdf::HkdfSha256, Aead::ExportOnly, b"");
    assert_eq!(setup.with_psk(&[1; 31], b"id").err(), Some(Error::InvalidLength));
    assert_eq!(setup.with_psk(&[1; 32], b"").err(), Some(Error::InvalidLength));
    assert_eq!(Kem::try_from(0x13), Err(Error::UnknownName));
    for (index, &kem) in Kem::ALL.iter().enumerate() {
        assert_eq!(kem.name().parse(), Ok(kem));
        assert_eq!(PrivateKey::derive(kem, &[1; 31]).err(), Some(Error::InvalidLength));
        let key = PrivateKey::generate(kem).unwrap();
        let foreign = PrivateKey::generate(Kem::ALL[(index + 1) % Kem::ALL.len()]).unwrap();
        let (enc, mut sender) = setup.sender(key.public_key(), None).unwrap();
        assert_eq!(sender.seal(b"", b"", &mut [0; 16]), Err(Error::Unsupported));
        assert_eq!(sender.export(b"", &mut [0; 255 * 32]), Ok(()));
        for len in [255 * 32 + 1, 65_536 + 32] {
            assert_eq!(sender.export(b"", &mut vec![0; len]), Err(Error::TooLong));
        }

        let refusal = |enc: &[u8], sender| setup.receiver(enc, &key, sender).err();
        assert_eq!(setup.sender(key.public_key(), Some(&foreign)).err(), Some(Error::InvalidKey));
        assert_eq!(refusal(enc.as_bytes(), Some(foreign.public_key())), Some(Error::InvalidKey));
        for len in (0..140).filter(|&len| len != kem.public_key_len()) {
            assert_eq!(refusal(&vec![2; len], None), Some(Error::InvalidLength));
        }
        // These have a low order on X25519 and X448, and are no points on the others.
        for first in [0, if enc.as_bytes().len() % 2 == 1 { 4 } else { 1 }] {
            let mut bad = vec![0; kem.public_key_len()];
            bad[0] = first;
            assert_eq!(refusal(&bad, None), Some(Error::InvalidKey));
            let sent = PublicKey::new(kem, &bad).and_then(|bad| setup.sender(&bad, None));
            assert_eq!(sent.err(), Some(Error::InvalidKey));
        }
    }
}
