//! Finds a key among the blocks of a PEM file, and writes one.

use base64ct::{Base64, Encoding};
use pem_rfc7468::Decoder;

use super::{Document, Format, damaged};
use crate::Error;
use crate::error::require;
use crate::secret::Secret;

const DASHES: &[u8] = b"-----";

/// Decodes the first block that has one of the labels.
pub(super) fn decode<'a>(
    mut file: &[u8],
    labels: &[(Format, &str)],
    out: &'a mut [u8],
) -> Result<&'a [u8], Error> {
    let mut otherwise = Error::InvalidEncoding;
    while let Some(start) = find(file, b"-----BEGIN ") {
        let block = &file[start..];
        file = &block[b"-----BEGIN ".len()..];
        let label = &file[..find(file, DASHES).ok_or(Error::InvalidEncoding)?];
        if labels.iter().any(|entry| entry.1.as_bytes() == label) {
            return decode_block(block, label, out);
        }
        match label {
            b"ENCRYPTED PRIVATE KEY" => otherwise = Error::EncryptedKey,
            b"OPENSSH PRIVATE KEY" | b"DSA PRIVATE KEY" => otherwise = Error::Unsupported,
            _ => {}
        }
    }
    Err(otherwise)
}

/// `text` starts with the block, and may go on after it.
fn decode_block<'a>(text: &[u8], label: &[u8], out: &'a mut [u8]) -> Result<&'a [u8], Error> {
    let end = find(text, b"-----END ").map(|start| start + b"-----END ".len() + label.len() + DASHES.len());
    let block = end.and_then(|end| text.get(..end)).ok_or(Error::InvalidEncoding)?;
    require(find(block, b"Proc-Type: 4,ENCRYPTED").is_none(), Error::EncryptedKey)?;
    let mut decoder = Decoder::new_detect_wrap(block).map_err(damaged)?;
    let out = out.get_mut(..decoder.remaining_len()).ok_or(Error::InvalidLength)?;
    let der = decoder.decode(out).map_err(damaged)?;
    require(decoder.is_finished(), Error::InvalidEncoding)?;
    Ok(der)
}

/// Each pattern has a byte that base64 lacks. Nothing else is compared until that is found.
fn find(text: &[u8], pattern: &[u8]) -> Option<usize> {
    let dash = pattern.iter().position(|&byte| byte == b'-')?;
    text.windows(pattern.len())
        .position(|window| core::hint::black_box(window[dash] == b'-') && window == pattern)
}

/// The encoder of `pem-rfc7468` checks its output for UTF-8, which looks each character up in a table.
pub(super) fn encode(label: &str, der: &[u8]) -> Result<Document, Error> {
    let mut document = Document::new();
    let boundary = |word| ["-----", word, " ", label, "-----\n"];
    boundary("BEGIN").iter().try_for_each(|text| document.push(text.as_bytes()))?;
    let mut line = Secret::<[u8; 64]>::zero();
    for bytes in der.chunks(48) {
        document.push(Base64::encode(bytes, &mut *line).map_err(damaged)?.as_bytes())?;
        document.push(b"\n")?;
    }
    boundary("END").iter().try_for_each(|text| document.push(text.as_bytes()))?;
    Ok(document)
}
