//! OpenSSL and AWS-LC, through the low-level C interface that they share, which is the fastest in both.
//!
//! Keys are parsed once, and never freed. Messages are hashed by Limbsmith. Every call is passed objects of its own
//! library, and slices with their own lengths or with room for its result.

use std::ffi::{c_int, c_long, c_void};
use std::ptr::null_mut;

use limbsmith_crypto::ec::Curve;
use limbsmith_crypto::hash;

type Object = *mut c_void;

/// The length of an RSA modulus in bytes.
pub const RSA_LEN: usize = 256;
const NO_PADDING: c_int = 3;

/// Declares the functions, and a table of them for each library.
macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case, reason = "they have their names in C")]
        pub struct Library {
            pub name: &'static str,
            $($name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }
        pub static OPENSSL: Library = functions!(@ "openssl", "", $($name($($parameter),*) $(-> $result)?;)*);
        pub static AWS_LC: Library = functions!(@ "aws-lc", "aws_lc_0_48_0_", $($name($($parameter),*) $(-> $result)?;)*);
    };
    (@ $library:literal, $prefix:literal, $($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {{
        unsafe extern "C" {$(
            #[link_name = concat!($prefix, stringify!($name))]
            fn $name($(_: $parameter),*) $(-> $result)?;
        )*}
        Library { name: $library, $($name),* }
    }};
}

// A length that is an `int` in one library and a `size_t` in the other is passed as the wider.
functions! {
    BN_bin2bn(*const u8, usize, Object) -> Object;
    BN_bn2binpad(Object, *mut u8, usize) -> c_int;
    BN_CTX_new() -> Object;
    BN_MONT_CTX_new() -> Object;
    BN_MONT_CTX_set(Object, Object, Object) -> c_int;
    BN_mod_exp_mont_consttime(Object, Object, Object, Object, Object, Object) -> c_int;
    EC_KEY_new_by_curve_name(c_int) -> Object;
    EC_KEY_set_private_key(Object, Object) -> c_int;
    EC_KEY_get0_public_key(Object) -> Object;
    o2i_ECPublicKey(&mut Object, &mut *const u8, c_long) -> Object;
    ECDH_compute_key(*mut u8, usize, Object, Object, Object) -> c_int;
    ECDSA_do_sign(*const u8, usize, Object) -> Object;
    ECDSA_do_verify(*const u8, usize, Object, Object) -> c_int;
    ECDSA_SIG_new() -> Object;
    ECDSA_SIG_free(Object);
    ECDSA_SIG_set0(Object, Object, Object) -> c_int;
    ECDSA_SIG_get0_r(Object) -> Object;
    ECDSA_SIG_get0_s(Object) -> Object;
    EVP_sha256() -> Object;
    d2i_RSAPrivateKey(Object, &mut *const u8, c_long) -> Object;
    RSA_padding_add_PKCS1_PSS(Object, *mut u8, *const u8, Object, c_int) -> c_int;
    RSA_verify_PKCS1_PSS(Object, *const u8, Object, *const u8, c_int) -> c_int;
    RSA_private_encrypt(usize, *const u8, *mut u8, Object, c_int) -> c_int;
    RSA_public_decrypt(usize, *const u8, *mut u8, Object, c_int) -> c_int;
}

pub static BOTH: [&Library; 2] = [&AWS_LC, &OPENSSL];

impl Library {
    fn number(&self, bytes: &[u8]) -> Object {
        unsafe { (self.BN_bin2bn)(bytes.as_ptr(), bytes.len(), null_mut()) }
    }

    fn write(&self, number: Object, out: &mut [u8]) {
        unsafe { (self.BN_bn2binpad)(number, out.as_mut_ptr(), out.len()) };
    }

    fn empty_key(&self, curve: Curve) -> Object {
        let identifier = match curve {
            Curve::P256 => 415,
            Curve::Secp256k1 => 714,
            Curve::P384 => 715,
            Curve::P521 => 716,
            _ => unreachable!("{curve} has no row"),
        };
        unsafe { (self.EC_KEY_new_by_curve_name)(identifier) }
    }

    fn private_key(&self, curve: Curve, scalar: &[u8]) -> Object {
        let key = self.empty_key(curve);
        assert_eq!(unsafe { (self.EC_KEY_set_private_key)(key, self.number(scalar)) }, 1);
        key
    }

    fn public_key(&self, curve: Curve, point: &[u8]) -> Object {
        let key = &mut self.empty_key(curve);
        assert!(
            !unsafe { (self.o2i_ECPublicKey)(key, &mut point.as_ptr(), point.len() as c_long) }.is_null()
        );
        *key
    }

    pub fn ecdh(
        &'static self,
        curve: Curve,
        scalar: &[u8],
        point: &[u8],
    ) -> impl Fn(&[u8; 32], &mut [u8]) + use<> {
        let key = self.private_key(curve, scalar);
        let point = unsafe { (self.EC_KEY_get0_public_key)(self.public_key(curve, point)) };
        move |_, out| unsafe {
            (self.ECDH_compute_key)(out.as_mut_ptr(), curve.scalar_len(), point, key, null_mut());
        }
    }

    pub fn ecdsa_signer(&'static self, curve: Curve, scalar: &[u8]) -> impl Fn(&[u8; 32], &mut [u8]) + use<> {
        let (key, len) = (self.private_key(curve, scalar), curve.scalar_len());
        move |message, out| unsafe {
            let digest = hash::digest(curve.hash(), message);
            let signature = (self.ECDSA_do_sign)(digest.as_ref().as_ptr(), digest.as_ref().len(), key);
            self.write((self.ECDSA_SIG_get0_r)(signature), &mut out[..len]);
            self.write((self.ECDSA_SIG_get0_s)(signature), &mut out[len..2 * len]);
            (self.ECDSA_SIG_free)(signature);
        }
    }

    pub fn ecdsa_verifier(
        &'static self,
        curve: Curve,
        point: &[u8],
        signatures: &[&[u8]],
    ) -> impl Fn(usize, &[u8; 32]) -> bool + use<> {
        let parse = |bytes: &&[u8]| unsafe {
            let (signature, (r, s)) = ((self.ECDSA_SIG_new)(), bytes.split_at(curve.scalar_len()));
            (self.ECDSA_SIG_set0)(signature, self.number(r), self.number(s));
            signature
        };
        let (key, signatures) = (self.public_key(curve, point), Vec::from_iter(signatures.iter().map(parse)));
        move |index, message| unsafe {
            let digest = hash::digest(curve.hash(), message);
            (self.ECDSA_do_verify)(digest.as_ref().as_ptr(), digest.as_ref().len(), signatures[index], key)
                == 1
        }
    }

    pub fn modexp(&'static self, operands: [&[u8]; 3]) -> impl Fn(&[u8; 32], &mut [u8]) + use<> {
        let [base, exponent, modulus] = operands.map(|bytes| self.number(bytes));
        let power = self.number(&[]);
        let (scratch, prepared) = unsafe { ((self.BN_CTX_new)(), (self.BN_MONT_CTX_new)()) };
        unsafe { (self.BN_MONT_CTX_set)(prepared, modulus, scratch) };
        move |_, out| {
            unsafe { (self.BN_mod_exp_mont_consttime)(power, base, exponent, modulus, scratch, prepared) };
            self.write(power, &mut out[..RSA_LEN]);
        }
    }

    /// The key of a file of PKCS #1, and SHA-256.
    fn rsa(&self, der: &[u8]) -> (Object, Object) {
        let key = unsafe { (self.d2i_RSAPrivateKey)(null_mut(), &mut der.as_ptr(), der.len() as c_long) };
        assert!(!key.is_null());
        (key, unsafe { (self.EVP_sha256)() })
    }

    pub fn pss_signer(&'static self, der: &[u8]) -> impl Fn(&[u8; 32], &mut [u8]) + use<> {
        let (key, sha256) = self.rsa(der);
        move |message, out| unsafe {
            let (digest, mut padded) = (hash::sha256(message), [0; RSA_LEN]);
            (self.RSA_padding_add_PKCS1_PSS)(key, padded.as_mut_ptr(), digest.as_ptr(), sha256, 32);
            (self.RSA_private_encrypt)(RSA_LEN, padded.as_ptr(), out.as_mut_ptr(), key, NO_PADDING);
        }
    }

    pub fn pss_verifier(
        &'static self,
        der: &[u8],
        signatures: &'static [[u8; RSA_LEN]],
    ) -> impl Fn(usize, &[u8; 32]) -> bool + use<> {
        let (key, sha256) = self.rsa(der);
        move |index, message| unsafe {
            let (digest, mut padded) = (hash::sha256(message), [0; RSA_LEN]);
            (self.RSA_public_decrypt)(
                RSA_LEN,
                signatures[index].as_ptr(),
                padded.as_mut_ptr(),
                key,
                NO_PADDING,
            );
            (self.RSA_verify_PKCS1_PSS)(key, digest.as_ptr(), sha256, padded.as_ptr(), 32) == 1
        }
    }
}
