//! HPKE, on the keys of `keys.rs`.

use std::ffi::c_int;

use library::hpke::{Aead, Kdf, Kem, PrivateKey, PublicKey, Receiver, Sender, Setup};
use library::{Tag, aead, hash, keys};

use crate::buffers::{Output, input};
use crate::keys::{KEY_DEPTH, NUMBERS, Private, Public};
use crate::status::{Failure, Result, require, scrubbed, status};

type Context = crate::context::Context<Role, 768, 22>;

/// The stack that is wiped after a context is set up.
const DEPTH: usize = 48 << 10;
const EXPORT_ONLY: c_int = 100;

enum Role {
    Sender(Sender),
    Receiver(Receiver),
}

/// `limbsmith_hpke_setup`.
#[repr(C)]
struct Choices {
    hash: c_int,
    aead: c_int,
    info: *const u8,
    info_len: usize,
    psk: *const u8,
    psk_len: usize,
    psk_id: *const u8,
    psk_id_len: usize,
}

unsafe fn read_setup<'a>(choices: *const Choices) -> Result<Setup<'a>> {
    require(!choices.is_null() && choices.is_aligned(), Failure::Argument)?;
    let choices = &*choices;
    let kdf = match crate::hash::algorithm(choices.hash)? {
        hash::Algorithm::Sha256 => Kdf::HkdfSha256,
        hash::Algorithm::Sha384 => Kdf::HkdfSha384,
        hash::Algorithm::Sha512 => Kdf::HkdfSha512,
        _ => return Err(Failure::Unsupported),
    };
    let aead = match crate::aead::NUMBERS.algorithm(choices.aead) {
        Ok(aead::Algorithm::Aes128Gcm) => Aead::Aes128Gcm,
        Ok(aead::Algorithm::Aes256Gcm) => Aead::Aes256Gcm,
        Ok(aead::Algorithm::ChaCha20Poly1305) => Aead::ChaCha20Poly1305,
        _ if choices.aead == EXPORT_ONLY => Aead::ExportOnly,
        _ => return Err(Failure::Unknown),
    };
    let setup = Setup::new(kdf, aead, input(choices.info, choices.info_len)?);
    match (input(choices.psk, choices.psk_len)?, input(choices.psk_id, choices.psk_id_len)?) {
        ([], []) => Ok(setup),
        (psk, id) => Ok(setup.with_psk(psk, id)?),
    }
}

fn kem(algorithm: c_int) -> Result<Kem> {
    Ok(NUMBERS.algorithm(algorithm)?.try_into()?)
}

unsafe fn private(key: *const Private) -> Result<PrivateKey> {
    Ok(Private::get(key)?.try_into()?)
}

unsafe fn public(key: *const Public) -> Result<PublicKey> {
    Ok(Public::get(key)?.try_into()?)
}

/// Gives `enc` too, which must have `enc_len` bytes.
unsafe fn start_sending(
    enc_len: usize,
    setup: *const Choices,
    recipient: *const Public,
    sender: *const Private,
    seed: Option<&[u8]>,
) -> Result<(PublicKey, Role)> {
    let (setup, recipient) = (read_setup(setup)?, public(recipient)?);
    let sender = (!sender.is_null()).then(|| private(sender)).transpose()?;
    require(enc_len == recipient.kem().public_key_len(), Failure::Length)?;
    let (enc, context) = match seed {
        Some(seed) => setup.sender_from_seed(&recipient, sender.as_ref(), seed),
        None => setup.sender(&recipient, sender.as_ref()),
    }?;
    Ok((enc, Role::Sender(context)))
}

unsafe fn start_receiving(
    enc: &[u8],
    setup: *const Choices,
    recipient: *const Private,
    sender: *const Public,
) -> Result<Role> {
    let sender = (!sender.is_null()).then(|| public(sender)).transpose()?;
    Ok(Role::Receiver(read_setup(setup)?.receiver(enc, &private(recipient)?, sender.as_ref())?))
}

impl Role {
    /// After a failure `out` is zeros, or still the message if it is `msg`.
    unsafe fn seal(&mut self, out: *mut u8, msg: *const u8, len: usize, ad: &[u8]) -> Result {
        let Self::Sender(sender) = self else { return Err(Failure::Argument) };
        let output = Output::new(out, len.checked_add(Tag::LEN).ok_or(Failure::TooLong)?)?;
        output.apart_from(ad)?;
        let sealed = output.holding(msg, len)?;
        let tag = sender.seal_in_place(ad, &mut sealed[..len]);
        if tag.is_err() && !std::ptr::eq(out, msg) {
            sealed.fill(0);
        }
        sealed[len..].copy_from_slice(&tag?.to_bytes());
        Ok(())
    }

    unsafe fn open(&mut self, out: *mut u8, msg: *const u8, len: usize, ad: &[u8]) -> Result {
        let Self::Receiver(receiver) = self else { return Err(Failure::Argument) };
        let tag = Tag::new(*input(msg, len)?.last_chunk().ok_or(Failure::Unauthentic)?);
        let output = Output::new(out, len - Tag::LEN)?;
        output.apart_from(ad)?;
        let data = output.holding(msg, len)?;
        let verdict = receiver.open_in_place(ad, data, &tag);
        if verdict.is_err() && !std::ptr::eq(out, msg) {
            data.fill(0);
        }
        Ok(verdict?)
    }

    unsafe fn export(&self, out: Output, purpose: &[u8]) -> Result {
        out.apart_from(purpose)?;
        match self {
            Self::Sender(sender) => Ok(sender.export(purpose, out.into_slice())?),
            Self::Receiver(receiver) => Ok(receiver.export(purpose, out.into_slice())?),
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn limbsmith_hpke_enc_len(algorithm: c_int) -> usize {
    kem(algorithm).map_or(0, Kem::public_key_len)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_derive_key(
    key: *mut Private,
    seed: *const u8,
    seed_len: usize,
    algorithm: c_int,
) -> c_int {
    let derive = || Ok(PrivateKey::derive(kem(algorithm)?, input(seed, seed_len)?)?);
    let make = |derived: PrivateKey| keys::PrivateKey::new(derived.kem().key_algorithm(), derived.as_bytes());
    scrubbed::<KEY_DEPTH>(|| Private::init_large(key, derive, make))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_sender_init(
    ctx: *mut Context,
    enc: *mut u8,
    enc_len: usize,
    setup: *const Choices,
    recipient: *const Public,
    sender: *const Private,
    seed: *const u8,
    seed_len: usize,
) -> c_int {
    let make = || {
        let seed = (!seed.is_null() || seed_len != 0).then(|| input(seed, seed_len)).transpose()?;
        let (ephemeral, role) = start_sending(enc_len, setup, recipient, sender, seed)?;
        Output::new(enc, enc_len)?.write(ephemeral.as_bytes())?;
        Ok(role)
    };
    scrubbed::<DEPTH>(|| Context::init(ctx, make))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_receiver_init(
    ctx: *mut Context,
    enc: *const u8,
    enc_len: usize,
    setup: *const Choices,
    recipient: *const Private,
    sender: *const Public,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        Context::init(ctx, || start_receiving(input(enc, enc_len)?, setup, recipient, sender))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_seal(
    ctx: *mut Context,
    out: *mut u8,
    msg: *const u8,
    len: usize,
    ad: *const u8,
    ad_len: usize,
) -> c_int {
    status(|| Context::get_mut(ctx)?.seal(out, msg, len, input(ad, ad_len)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_open(
    ctx: *mut Context,
    out: *mut u8,
    msg: *const u8,
    len: usize,
    ad: *const u8,
    ad_len: usize,
) -> c_int {
    status(|| Context::get_mut(ctx)?.open(out, msg, len, input(ad, ad_len)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_export(
    ctx: *const Context,
    out: *mut u8,
    out_len: usize,
    purpose: *const u8,
    purpose_len: usize,
) -> c_int {
    scrubbed::<6144>(|| Context::get(ctx)?.export(Output::new(out, out_len)?, input(purpose, purpose_len)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_seal_once(
    out: *mut u8,
    msg: *const u8,
    len: usize,
    ad: *const u8,
    ad_len: usize,
    enc: *mut u8,
    enc_len: usize,
    setup: *const Choices,
    recipient: *const Public,
    sender: *const Private,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let enc = Output::new(enc, enc_len)?;
        enc.apart_from(input(out, len.saturating_add(Tag::LEN))?)?;
        let (ephemeral, mut role) = start_sending(enc_len, setup, recipient, sender, None)?;
        role.seal(out, msg, len, input(ad, ad_len)?)?;
        enc.write(ephemeral.as_bytes())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_open_once(
    out: *mut u8,
    msg: *const u8,
    len: usize,
    ad: *const u8,
    ad_len: usize,
    enc: *const u8,
    enc_len: usize,
    setup: *const Choices,
    recipient: *const Private,
    sender: *const Public,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        start_receiving(input(enc, enc_len)?, setup, recipient, sender)?.open(
            out,
            msg,
            len,
            input(ad, ad_len)?,
        )
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_send_export(
    out: *mut u8,
    out_len: usize,
    purpose: *const u8,
    purpose_len: usize,
    enc: *mut u8,
    enc_len: usize,
    setup: *const Choices,
    recipient: *const Public,
    sender: *const Private,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let enc = Output::new(enc, enc_len)?;
        enc.apart_from(input(out, out_len)?)?;
        let (ephemeral, role) = start_sending(enc_len, setup, recipient, sender, None)?;
        role.export(Output::new(out, out_len)?, input(purpose, purpose_len)?)?;
        enc.write(ephemeral.as_bytes())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hpke_receive_export(
    out: *mut u8,
    out_len: usize,
    purpose: *const u8,
    purpose_len: usize,
    enc: *const u8,
    enc_len: usize,
    setup: *const Choices,
    recipient: *const Private,
    sender: *const Public,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let role = start_receiving(input(enc, enc_len)?, setup, recipient, sender)?;
        role.export(Output::new(out, out_len)?, input(purpose, purpose_len)?)
    })
}
