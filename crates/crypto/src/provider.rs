//! Picks the code of each primitive for this processor.
//!
//! A primitive has several paths, which give the same results. Its first use picks the best one that the processor
//! and the operating system support. Any thread may do so, without a lock.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::cpu::{self, Design, Feature};
use crate::error::require;
use crate::hash::{blake2, sha2};
use crate::{Error, aead, chacha20, field, names, poly1305};

/// Something that has paths. Each algorithm is made of one or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Primitive {
    /// SHA-224 and SHA-256, on one message.
    Sha256,
    /// SHA-384 and SHA-512, on one message.
    Sha512,
    /// BLAKE2b, on one message.
    Blake2b,
    /// BLAKE2s, on one message.
    Blake2s,
    /// SHA-224 and SHA-256, on several messages at once.
    Sha256Many,
    /// SHA-384 and SHA-512, on several messages at once.
    Sha512Many,
    /// BLAKE2b, on several messages at once.
    Blake2bMany,
    /// BLAKE2s, on several messages at once.
    Blake2sMany,
    /// ChaCha20, alone or with Poly1305.
    ChaCha20,
    /// Poly1305, alone or with ChaCha20.
    Poly1305,
    /// AES and GHASH, for both sizes of key.
    AesGcm,
    /// X25519 for one key, Ed25519, and hashing to edwards25519.
    Curve25519,
    /// Big numbers, RSA and FFDHE.
    Big,
    /// X448.
    Curve448,
    /// All that uses the curve P-256.
    P256,
    /// All that uses the curve P-384.
    P384,
    /// All that uses the curve P-521.
    P521,
    /// All that uses the curve secp256k1.
    Secp256k1,
    /// Hashing to the curve BLS12-381.
    Bls12_381,
    /// X25519 on several pairs of keys at once. It inverts, and finishes a short group, on the path of Curve25519.
    X25519Many,
}

impl Primitive {
    /// Every primitive.
    pub const ALL: &[Self] = &[
        Self::Sha256,
        Self::Sha512,
        Self::Blake2b,
        Self::Blake2s,
        Self::Sha256Many,
        Self::Sha512Many,
        Self::Blake2bMany,
        Self::Blake2sMany,
        Self::ChaCha20,
        Self::Poly1305,
        Self::AesGcm,
        Self::Curve25519,
        Self::Big,
        Self::Curve448,
        Self::P256,
        Self::P384,
        Self::P521,
        Self::Secp256k1,
        Self::Bls12_381,
        Self::X25519Many,
    ];

    /// The name that `parse` takes, such as `sha256_many`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sha256 => "sha256",
            Self::Sha512 => "sha512",
            Self::Blake2b => "blake2b",
            Self::Blake2s => "blake2s",
            Self::Sha256Many => "sha256_many",
            Self::Sha512Many => "sha512_many",
            Self::Blake2bMany => "blake2b_many",
            Self::Blake2sMany => "blake2s_many",
            Self::ChaCha20 => "chacha20",
            Self::Poly1305 => "poly1305",
            Self::AesGcm => "aes_gcm",
            Self::Curve25519 => "curve25519",
            Self::Big => "big",
            Self::Curve448 => "curve448",
            Self::P256 => "p256",
            Self::P384 => "p384",
            Self::P521 => "p521",
            Self::Secp256k1 => "secp256k1",
            Self::Bls12_381 => "bls12_381",
            Self::X25519Many => "x25519_many",
        }
    }

    /// The name of the path that runs.
    ///
    /// Label: tested.
    pub fn path(self) -> &'static str {
        self.menu().running()
    }

    /// The names of the paths in this build, in the order that most processors prefer. The processor may lack some.
    /// They may change from one version to the next.
    ///
    /// Label: tested.
    pub fn paths(self) -> impl Iterator<Item = &'static str> {
        (0..).map_while(move |place| self.menu().name(place))
    }

    /// Makes the whole process take a path, for tests and benchmarks. It is safe at any time: a key or a
    /// computation that was laid out for another path stays on that one.
    ///
    /// Fails with [`Error::UnknownName`], or with [`Error::Unsupported`] if the processor cannot run the path.
    ///
    /// Label: tested.
    pub fn force(self, path: &str) -> Result<(), Error> {
        let place = self.paths().position(|name| names::same(name, path)).ok_or(Error::UnknownName)?;
        self.menu().force(place)
    }

    fn menu(self) -> &'static dyn Menu {
        match self {
            Self::Sha256 => &sha2::SHA256,
            Self::Sha512 => &sha2::SHA512,
            Self::Blake2b => &blake2::BLAKE2B,
            Self::Blake2s => &blake2::BLAKE2S,
            Self::Sha256Many => &sha2::SHA256_MANY,
            Self::Sha512Many => &sha2::SHA512_MANY,
            Self::Blake2bMany => &blake2::BLAKE2B_MANY,
            Self::Blake2sMany => &blake2::BLAKE2S_MANY,
            Self::ChaCha20 => &chacha20::CHACHA20,
            Self::Poly1305 => &poly1305::POLY1305,
            Self::AesGcm => &aead::gcm::AES_GCM,
            Self::Curve25519 => &field::CURVE25519,
            Self::Big => &crate::big::BIG,
            Self::Curve448 => &field::CURVE448,
            Self::P256 => &field::P256,
            Self::P384 => &field::P384,
            Self::P521 => &field::P521,
            Self::Secp256k1 => &field::SECP256K1,
            Self::Bls12_381 => &field::BLS12_381,
            Self::X25519Many => &crate::x25519::many::X25519_MANY,
        }
    }
}

names::by_name!(Primitive);

/// One implementation of a primitive.
pub(crate) struct Path<K> {
    pub(crate) name: &'static str,
    /// The `NEEDS` of every generated module that `kernels` calls.
    pub(crate) needs: &'static [&'static [Feature]],
    pub(crate) kernels: K,
}

impl<K> Path<K> {
    fn runs_with(&self, has: impl Fn(Feature) -> bool) -> bool {
        self.needs.iter().copied().flatten().all(|&feature| has(feature))
    }
}

/// The paths of a primitive, and which one runs.
pub(crate) struct Choice<K: 'static> {
    /// The best first. The last needs nothing.
    paths: &'static [Path<K>],
    /// Paths that go before the others on some processors.
    favourites: &'static [(Design, &'static str)],
    /// Only ever `UNCHOSEN`, or the place of a path that the processor can run. The paths are constants, so no
    /// other memory is ordered by it.
    chosen: AtomicU8,
}

const UNCHOSEN: u8 = u8::MAX;

impl<K> Choice<K> {
    pub(crate) const fn new(paths: &'static [Path<K>]) -> Self {
        Self { paths, favourites: &[], chosen: AtomicU8::new(UNCHOSEN) }
    }

    pub(crate) const fn favouring(self, favourites: &'static [(Design, &'static str)]) -> Self {
        Self { favourites, ..self }
    }

    /// Kernels that this processor can run.
    #[inline]
    pub(crate) fn kernels(&self) -> &'static K {
        &self.path().kernels
    }

    #[inline]
    fn path(&self) -> &'static Path<K> {
        self.paths.get(usize::from(self.chosen.load(Relaxed))).unwrap_or_else(|| self.choose())
    }

    #[cold]
    fn choose(&self) -> &'static Path<K> {
        let (has, design) = cpu::detect();
        let best = self.best(has, design);
        // This loses to a thread that has forced a path meanwhile. A target without the exchange has one path.
        #[cfg(target_has_atomic = "8")]
        let _ = self.chosen.compare_exchange(UNCHOSEN, best as u8, Relaxed, Relaxed);
        &self.paths[best]
    }

    fn best(&self, has: impl Fn(Feature) -> bool, design: Design) -> usize {
        let usable = (0..self.paths.len()).filter(|&place| self.paths[place].runs_with(&has));
        let best = usable.min_by_key(|&place| !self.favourites.contains(&(design, self.paths[place].name)));
        best.expect("one path needs nothing")
    }
}

/// A [`Choice`], whatever the type of its kernels.
trait Menu {
    fn name(&self, place: usize) -> Option<&'static str>;
    fn running(&self) -> &'static str;
    fn force(&self, place: usize) -> Result<(), Error>;
}

impl<K> Menu for Choice<K> {
    fn name(&self, place: usize) -> Option<&'static str> {
        self.paths.get(place).map(|path| path.name)
    }

    fn running(&self) -> &'static str {
        self.path().name
    }

    fn force(&self, place: usize) -> Result<(), Error> {
        require(self.paths[place].runs_with(cpu::detect().0), Error::Unsupported)?;
        self.chosen.store(place as u8, Relaxed);
        Ok(())
    }
}

// `choice!` makes a `Choice` of the paths that this target holds. The first token names a macro, which is given
// the algorithm and the name of each path.
cpu::x86_64! {
    macro_rules! choice {
        ($path:ident!($of:tt), x86_64: [$($fast:tt),*], neon: $neon:tt, otherwise: $last:tt) => {
            $crate::provider::Choice::new(const { &[$($path!($of, $fast),)* $path!($of, $last)] })
        };
    }
}
cpu::neon! {
    macro_rules! choice {
        ($path:ident!($of:tt), x86_64: $x86_64:tt, neon: [$($fast:tt),*], otherwise: $last:tt) => {
            $crate::provider::Choice::new(const { &[$($path!($of, $fast),)* $path!($of, $last)] })
        };
    }
}
cpu::unless_x86_64! {
    cpu::unless_neon! {
        macro_rules! choice {
            ($path:ident!($of:tt), x86_64: $x86_64:tt, neon: $neon:tt, otherwise: $last:tt) => {
                $crate::provider::Choice::new(const { &[$path!($of, $last)] })
            };
        }
    }
}
pub(crate) use choice;

#[cfg(test)]
cpu::x86_64! {
    /// QEMU has no AVX-512, so these processors are described by hand.
    #[test]
    fn each_design_gets_its_paths() {
        use Feature::*;
        const AVX512: &[Feature] = &[Avx512F, Avx512Vl, Avx512Bw, Avx512Dq, Avx512Ifma];
        fn name<K>(choice: &Choice<K>, design: Design, lacks: &[Feature]) -> &'static str {
            choice.paths[choice.best(|feature| !lacks.contains(&feature), design)].name
        }
        for (design, lacks, expected) in [
            (Design::Other, &[Sha, Vaes, Vpclmul, Avx512Ifma][..], "avx512 avx512 avx512 avx512 aesni"),
            (Design::Other, &[], "sha_ni avx512 avx512 ifma avx512"),
            (Design::Other, AVX512, "sha_ni sha_ni avx2 avx2 vaes"),
            (Design::Zen1To3, AVX512, "sha_ni sha_ni sse avx2 vaes"),
            (Design::Zen4, &[], "sha_ni sha_ni avx512 ifma avx512"),
            (Design::Zen5, &[], "sha_ni sha_ni x86_64 ifma avx512"),
        ] {
            let names = [
                name(&sha2::SHA256, design, lacks),
                name(&sha2::SHA256_MANY, design, lacks),
                name(&blake2::BLAKE2B, design, lacks),
                name(&poly1305::POLY1305, design, lacks),
                name(&aead::gcm::AES_GCM, design, lacks),
            ];
            assert_eq!(names.join(" "), expected, "{design:?} without {lacks:?}");
        }
    }
}
