//! `Signer`, `Verifier` and `Keypair` for the library's own keys, with the schemes of [`Signature`].

use signature::{Error, Keypair, SignatureEncoding, Signer, Verifier};

use crate::keys::Signature;
use crate::keys::schemes::{Signs, Verifies};
use crate::{ec, ed25519, keys, rsa};

impl SignatureEncoding for Signature {
    type Repr = Self;
}

macro_rules! pairs {
    ($($private:ty, $public:ty: $sign:ident, $verify:ident, $derive:expr;)*) => {$(
        impl Signer<Signature> for $private {
            fn try_sign(&self, message: &[u8]) -> Result<Signature, Error> {
                <$private>::$sign(self, message).map_err(|_| Error::new())
            }
        }

        impl Verifier<Signature> for $public {
            fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
                <$public>::$verify(self, message, signature.as_ref()).map_err(|_| Error::new())
            }
        }

        impl Keypair for $private {
            type VerifyingKey = $public;

            fn verifying_key(&self) -> $public {
                $derive(self)
            }
        }
    )*};
}

pairs! {
    ed25519::PrivateKey, ed25519::PublicKey: sign_usual, verify_usual, Self::public_key;
    ec::PrivateKey, ec::PublicKey: sign_usual, verify_usual, Self::public_key;
    rsa::PrivateKey, rsa::PublicKey: sign_usual, verify_usual, |key: &Self| key.public_key().clone();
    keys::PrivateKey, keys::PublicKey: sign, verify, Self::public_key;
}
