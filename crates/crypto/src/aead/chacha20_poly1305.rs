//! RFC 8439, section 2.8. The caller has checked the lengths.

use super::absorb_padded;
use crate::chacha20::{BLOCK, Cipher, Key};
use crate::secret::with_scratch;
use crate::{Error, Nonce, Tag, poly1305};

pub(super) fn seal(key: &Key, nonce: &Nonce, ad: &[u8], data: &mut [u8]) -> Tag {
    with_first_blocks(key, nonce, data, |start, data| {
        let one_time_key = start.one_time_key;
        start.xor(data);
        authenticate(one_time_key, ad, data)
    })
}

pub(super) fn open(key: &Key, nonce: &Nonce, ad: &[u8], data: &mut [u8], tag: &Tag) -> Result<(), Error> {
    with_first_blocks(key, nonce, data, |start, data| {
        authenticate(start.one_time_key, ad, data).verify(tag)?;
        start.xor(data);
        Ok(())
    })
}

/// What the first call of the cipher gave.
struct Start<'a> {
    one_time_key: &'a [u8; 32],
    /// What the first bytes of the data are to become.
    head: &'a [u8],
    /// Stands at the block after those.
    cipher: &'a mut Cipher,
}

impl Start<'_> {
    #[inline(always)]
    fn xor(self, data: &mut [u8]) {
        let (head, rest) = data.split_at_mut(self.head.len());
        head.copy_from_slice(self.head);
        if !rest.is_empty() {
            self.cipher.xor_last(rest);
        }
    }
}

/// Block 0 gives Poly1305's key. The same call takes as many blocks of the data as would be left over after
/// whole strides. The data is not changed yet.
#[inline(always)]
fn with_first_blocks<R>(
    key: &Key,
    nonce: &Nonce,
    data: &mut [u8],
    then: impl FnOnce(Start<'_>, &mut [u8]) -> R,
) -> R {
    let mut cipher = Cipher::new(key, nonce, 0);
    let blocks = cipher.left_over(data.len().next_multiple_of(BLOCK)) / BLOCK;
    let len = data.len().min(blocks * BLOCK);
    with_scratch(cipher.round_up((1 + blocks) * BLOCK), |scratch| {
        scratch[BLOCK..][..len].copy_from_slice(&data[..len]);
        cipher.xor_blocks(scratch);
        cipher.seek(1 + blocks as u32);
        let one_time_key = scratch.first_chunk().expect("there is a block");
        then(Start { one_time_key, head: &scratch[BLOCK..][..len], cipher: &mut cipher }, data)
    })
}

#[inline]
fn authenticate(one_time_key: &[u8; 32], ad: &[u8], ciphertext: &[u8]) -> Tag {
    let lengths = ad.len() as u128 | ((ciphertext.len() as u128) << 64);
    let mut state = poly1305::State::new();
    state.start(one_time_key);
    absorb_padded(ad, None, |blocks| state.blocks(blocks));
    absorb_padded(ciphertext, Some(lengths), |blocks| state.blocks(blocks));
    state.finish(&[])
}
