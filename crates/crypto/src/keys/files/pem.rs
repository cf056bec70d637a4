//! Finds a key among the blocks of a PEM file, and writes one.
//!
//! Reading makes public where the boundaries are, and which bytes between them are digits of base64. `base64ct` then
//! meets nothing but digits. `pem-rfc7468` would branch on each character, and refuses files that people have pasted.

use base64ct::{Base64, Base64Unpadded, Encoding};
use subtle::{Choice, ConstantTimeEq};

use super::{Document, Format, damaged};
use crate::Error;
use crate::error::require;
use crate::secret::{self, Secret, reveal};

const DASHES: &[u8] = b"-----";

/// Decodes the first block that has one of the labels.
pub(super) fn decode(mut file: &[u8], labels: &[(Format, &str)], out: &mut Document) -> Result<(), Error> {
    let mut otherwise = Error::InvalidEncoding;
    while let Some((_, block)) = split(file, b"-----BEGIN ") {
        let (label, rest) = split(block, DASHES).ok_or(Error::InvalidEncoding)?;
        if labels.iter().any(|entry| entry.1.as_bytes() == label) {
            let (body, end) = split(rest, b"-----END ").ok_or(Error::InvalidEncoding)?;
            require(
                end.strip_prefix(label).is_some_and(|end| end.starts_with(DASHES)),
                Error::InvalidEncoding,
            )?;
            let is_encrypted = || split(body, b"Proc-Type: 4,ENCRYPTED").is_some();
            return decode_body(body, out)
                .map_err(|error| if is_encrypted() { Error::EncryptedKey } else { error });
        }
        match label {
            b"ENCRYPTED PRIVATE KEY" => otherwise = Error::EncryptedKey,
            b"OPENSSH PRIVATE KEY" | b"DSA PRIVATE KEY" | b"RSA-PSS PRIVATE KEY" => {
                otherwise = Error::Unsupported
            }
            _ => {}
        }
        file = block;
    }
    Err(otherwise)
}

/// What lies before and after the first place that holds the pattern. No pattern is made of digits alone.
fn split<'a>(text: &'a [u8], pattern: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let start = text.windows(pattern.len()).position(|window| secret::verify(window, pattern).is_ok())?;
    Some((&text[..start], &text[start + pattern.len()..]))
}

fn is_digit(byte: u8) -> Choice {
    let byte = i16::from(byte);
    let within = |[low, high]: [u8; 2]| (i16::from(low) - 1 - byte) & (byte - i16::from(high) - 1);
    let signs = [*b"AZ", *b"az", *b"/9", *b"++"].map(within).iter().fold(0, |all, one| all | one);
    Choice::from((signs >> 15 & 1) as u8)
}

/// White space may stand anywhere.
fn decode_body(body: &[u8], out: &mut Document) -> Result<(), Error> {
    let (mut group, mut count, mut padding) = (Secret::<[u8; 4]>::zero(), 0, 0);
    for &byte in body {
        group[count % 4] = if reveal(is_digit(byte)) {
            require(padding == 0, Error::InvalidEncoding)?;
            byte
        } else if byte.is_ascii_whitespace() {
            continue;
        } else {
            require(byte == b'=' && count % 4 >= 2, Error::InvalidEncoding)?;
            padding += 1;
            b'A'
        };
        count += 1;
        if count % 4 == 0 {
            // Four digits always decode. So the verdict, which is the one branch in this call, tells nothing.
            let _ = Base64Unpadded::decode_in_place(&mut *group);
            let (bytes, spare) = group[..3].split_at(3 - padding);
            require(spare.iter().all(|byte| reveal(byte.ct_eq(&0))), Error::InvalidEncoding)?;
            out.push(bytes)?;
        }
    }
    require(count % 4 == 0, Error::InvalidEncoding)
}

pub(super) fn encode(label: &str, der: &[u8], out: &mut Document) -> Result<(), Error> {
    let boundary = |word| ["-----", word, " ", label, "-----\n"];
    boundary("BEGIN").iter().try_for_each(|text| out.push(text.as_bytes()))?;
    let mut line = Secret::<[u8; 64]>::zero();
    for bytes in der.chunks(48) {
        out.push(Base64::encode(bytes, &mut *line).map_err(damaged)?.as_bytes())?;
        out.push(b"\n")?;
    }
    boundary("END").iter().try_for_each(|text| out.push(text.as_bytes()))
}

/// Every byte in every place of a group, and every short text of digits, padding and a stranger.
#[test]
fn a_body_decodes_as_base64ct_has_it() {
    let changed = (0..4 * 256).map(|case| {
        let mut text = b"TGltYg==".to_vec();
        text[case / 256] = case as u8;
        text
    });
    let short = (0..=8).flat_map(|len| {
        (0..1 << (2 * len))
            .map(move |case: usize| Vec::from_iter((0..len).map(|i| b"A/=-"[case >> (2 * i) & 3])))
    });
    let mut out = Document::new();
    for text in changed.chain(short) {
        out.len = 0;
        let ours = decode_body(&text, &mut out).ok().map(|()| out.as_ref());
        assert_eq!(ours, Base64::decode(&text, &mut [0; 6]).ok(), "{}", text.escape_ascii());
    }
}
