//! Builds sixteen bytes in registers, and stores them at once.
//!
//! A kernel that loads a vector from several recent stores waits until everything before it has finished. That
//! would be much of the time of a short message.

use crate::cpu;

pub(crate) type Chunk = [u8; 16];

/// Fewer than sixteen bytes, as a little-endian number.
#[inline]
pub(crate) fn read_short(bytes: &[u8]) -> u128 {
    // Two loads cover the bytes, and agree where they overlap.
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(first))
            | (u128::from(u64::from_le_bytes(last)) << (8 * (bytes.len() - 8)))
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from(u32::from_le_bytes(first))
            | (u64::from(u32::from_le_bytes(last)) << (8 * (bytes.len() - 4))))
            .into()
    } else {
        bytes.iter().rev().fold(0, |number, &byte| (number << 8) | u32::from(byte)).into()
    }
}

cpu::x86_64! {
    /// Stores a number, little-endian.
    #[inline(always)]
    pub(crate) fn write(place: &mut Chunk, number: u128) {
        use core::arch::x86_64::{_mm_set_epi64x, _mm_storeu_si128};
        // SAFETY: the target has SSE2, the assembly is empty, and the store covers exactly `place`.
        unsafe {
            let mut vector = _mm_set_epi64x((number >> 64) as i64, number as i64);
            // The compiler would otherwise store the two halves.
            core::arch::asm!("/* {} */", inout(xmm_reg) vector, options(pure, nomem, nostack, preserves_flags));
            _mm_storeu_si128(place.as_mut_ptr().cast(), vector);
        }
    }
}

cpu::unless_x86_64! {
    /// Stores a number, little-endian.
    #[inline(always)]
    pub(crate) fn write(place: &mut Chunk, number: u128) {
        *place = number.to_le_bytes();
    }
}

/// Copies `bytes` over zeros, and puts `end` after them. If they end at a whole chunk, an `end` of 0 needs no room.
#[inline(always)]
pub(crate) fn copy_padded(zeros: &mut [u8], bytes: &[u8], end: u8) {
    let (room, (whole, rest)) = (zeros.as_chunks_mut().0, bytes.as_chunks());
    if !whole.is_empty() {
        room[..whole.len()].copy_from_slice(whole);
    }
    if !rest.is_empty() || end != 0 {
        write(&mut room[whole.len()], read_short(rest) | (u128::from(end) << (8 * rest.len())));
    }
}
