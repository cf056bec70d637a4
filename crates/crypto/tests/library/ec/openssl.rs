//! The curves of the system's OpenSSL 3.

use std::ffi::{c_int, c_uint, c_void};
use std::ptr::{null, null_mut};

use limbsmith_crypto::ec::Curve;

type Object = *mut c_void;

#[link(name = "crypto")]
#[rustfmt::skip]
unsafe extern "C" {
    fn EC_KEY_new_by_curve_name(name: c_int) -> Object;
    fn EC_KEY_free(key: Object);
    fn EC_KEY_generate_key(key: Object) -> c_int;
    fn EC_KEY_oct2priv(key: Object, bytes: *const u8, len: usize) -> c_int;
    fn EC_KEY_priv2oct(key: Object, out: *mut u8, room: usize) -> usize;
    fn EC_KEY_oct2key(key: Object, bytes: *const u8, len: usize, context: Object) -> c_int;
    fn EC_KEY_get0_group(key: Object) -> Object;
    fn EC_KEY_get0_private_key(key: Object) -> Object;
    fn EC_KEY_get0_public_key(key: Object) -> Object;
    fn EC_KEY_set_public_key(key: Object, point: Object) -> c_int;
    fn EC_GROUP_get0_order(group: Object) -> Object;
    fn EC_GROUP_get0_field(group: Object) -> Object;
    fn BN_bn2binpad(number: Object, out: *mut u8, len: c_int) -> c_int;
    fn EC_POINT_new(group: Object) -> Object;
    fn EC_POINT_free(point: Object);
    fn EC_POINT_mul(group: Object, out: Object, k: Object, point: Object, m: Object, context: Object) -> c_int;
    fn EC_POINT_point2oct(group: Object, point: Object, form: c_int, out: *mut u8, room: usize, context: Object) -> usize;
    fn ECDH_compute_key(out: *mut u8, len: usize, point: Object, key: Object, derive: *const c_void) -> c_int;
    fn ECDSA_sign(kind: c_int, digest: *const u8, len: c_int, out: *mut u8, written: *mut c_uint, key: Object) -> c_int;
    fn ECDSA_verify(kind: c_int, digest: *const u8, len: c_int, der: *const u8, der_len: c_int, key: Object) -> c_int;
}

pub const COMPRESSED: c_int = 2;
pub const UNCOMPRESSED: c_int = 4;

/// An `EC_KEY`.
pub struct Key(Object, Curve);

// In every block below, the key is alive, each pointer goes with its length, and no result is longer than its room.
impl Key {
    fn empty(curve: Curve) -> Self {
        let names = [("P-256", 415), ("P-384", 715), ("P-521", 716), ("secp256k1", 714)];
        let name = names.iter().find(|entry| entry.0 == curve.name()).unwrap().1;
        // SAFETY: see above.
        let key = unsafe { EC_KEY_new_by_curve_name(name) };
        assert!(!key.is_null());
        Self(key, curve)
    }

    pub fn generate(curve: Curve) -> Self {
        let key = Self::empty(curve);
        // SAFETY: see above.
        assert_eq!(unsafe { EC_KEY_generate_key(key.0) }, 1);
        key
    }

    pub fn private(curve: Curve, bytes: &[u8]) -> Self {
        let key = Self::empty(curve);
        // SAFETY: see above.
        unsafe {
            assert_eq!(EC_KEY_oct2priv(key.0, bytes.as_ptr(), bytes.len()), 1);
            let (group, scalar) = (EC_KEY_get0_group(key.0), EC_KEY_get0_private_key(key.0));
            let point = EC_POINT_new(group);
            assert_eq!(EC_POINT_mul(group, point, scalar, null_mut(), null_mut(), null_mut()), 1);
            assert_eq!(EC_KEY_set_public_key(key.0, point), 1);
            EC_POINT_free(point);
        }
        key
    }

    pub fn public(curve: Curve, bytes: &[u8]) -> Option<Self> {
        let key = Self::empty(curve);
        // SAFETY: see above.
        (unsafe { EC_KEY_oct2key(key.0, bytes.as_ptr(), bytes.len(), null_mut()) } == 1).then_some(key)
    }

    pub fn private_bytes(&self) -> Vec<u8> {
        let mut out = vec![0; self.1.scalar_len()];
        // SAFETY: see above.
        assert_eq!(unsafe { EC_KEY_priv2oct(self.0, out.as_mut_ptr(), out.len()) }, out.len());
        out
    }

    pub fn public_bytes(&self, form: c_int) -> Vec<u8> {
        let mut out = [0; 133];
        // SAFETY: see above.
        let len = unsafe {
            let (group, point) = (EC_KEY_get0_group(self.0), EC_KEY_get0_public_key(self.0));
            EC_POINT_point2oct(group, point, form, out.as_mut_ptr(), out.len(), null_mut())
        };
        out[..len].to_vec()
    }

    pub fn agree(&self, peer: &Self) -> Vec<u8> {
        let mut out = vec![0; self.1.scalar_len()];
        // SAFETY: see above.
        let len = unsafe {
            ECDH_compute_key(out.as_mut_ptr(), out.len(), EC_KEY_get0_public_key(peer.0), self.0, null())
        };
        assert_eq!(len as usize, out.len());
        out
    }

    pub fn sign(&self, digest: &[u8]) -> Vec<u8> {
        let (mut out, mut len) = ([0; 160], 0);
        // SAFETY: see above.
        let done = unsafe {
            ECDSA_sign(0, digest.as_ptr(), digest.len() as c_int, out.as_mut_ptr(), &mut len, self.0)
        };
        assert_eq!(done, 1);
        out[..len as usize].to_vec()
    }

    pub fn verifies(&self, digest: &[u8], der: &[u8]) -> bool {
        // SAFETY: see above.
        unsafe {
            ECDSA_verify(0, digest.as_ptr(), digest.len() as c_int, der.as_ptr(), der.len() as c_int, self.0)
                == 1
        }
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        // SAFETY: nothing else owns the key.
        unsafe { EC_KEY_free(self.0) }
    }
}

/// The field's prime and the group's order.
pub fn moduli(curve: Curve) -> [Vec<u8>; 2] {
    let key = Key::empty(curve);
    [EC_GROUP_get0_field, EC_GROUP_get0_order].map(|number| {
        let mut out = vec![0; curve.scalar_len()];
        // SAFETY: the key is alive, and the pointer goes with its length.
        let len =
            unsafe { BN_bn2binpad(number(EC_KEY_get0_group(key.0)), out.as_mut_ptr(), out.len() as c_int) };
        assert_eq!(len as usize, out.len());
        out
    })
}
