//! Puts a primitive on a path for AVX-512, and sees that the model runs.

use std::arch::is_x86_feature_detected as has;
use std::fmt::{self, Debug, Display};
use std::sync::{Mutex, MutexGuard, PoisonError};

use limbsmith_crypto::Error;
use limbsmith_crypto::provider::Primitive;

use crate::{say_skipped, traps};

/// While this lives, its primitive is on the plainest path, except within these methods.
pub struct Path {
    primitive: Primitive,
    name: &'static str,
    /// Paths and signals belong to the whole process.
    _turn: MutexGuard<'static, ()>,
}

impl Path {
    /// `None`, with a message, if the model cannot stand in for the processor.
    pub fn take(primitive: Primitive, name: &'static str) -> Option<Self> {
        static TURN: Mutex<()> = Mutex::new(());
        let path = Self { primitive, name, _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) };
        if has!("avx512f") {
            say_skipped(&format!("{path} in the model, as this processor has AVX-512 and would not trap"));
            return None;
        }
        if !(has!("avx2") && has!("bmi2") && has!("adx") && has!("aes") && has!("pclmulqdq")) {
            say_skipped(&format!("{path} in the model, as this processor lacks AVX2, ADX or AES-NI"));
            return None;
        }
        assert_eq!(primitive.force(name), Err(Error::Unsupported));
        path.leave();
        Some(path)
    }

    fn leave(&self) {
        self.primitive.force(self.primitive.paths().last().unwrap()).unwrap();
    }

    /// Runs `work` on the path, and counts the calls of kernels that the model finished.
    pub fn count<T>(&self, work: impl FnOnce() -> T) -> (T, usize) {
        traps::claiming_avx512(|| self.primitive.force(self.name)).unwrap();
        assert_eq!(self.primitive.path(), self.name);
        let outcome = traps::with_the_model(work);
        self.leave();
        outcome
    }

    /// Runs `work` on the path. It must need the model.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let (result, calls) = self.count(work);
        assert!(calls > 0, "the model did not run for {self}");
        result
    }

    /// Each case must give what it gives on the plainest path, which the library's own tests compare with OpenSSL.
    pub fn compare<C: Debug, T: PartialEq>(&self, cases: &[C], work: impl Fn(&C) -> T) {
        for (case, found) in cases.iter().zip(self.run(|| Vec::from_iter(cases.iter().map(&work)))) {
            assert!(found == work(case), "{self}: {case:?}");
        }
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.primitive, self.name)
    }
}

/// A new path must get its tests here.
#[test]
fn these_are_all_the_paths_for_avx512() {
    let count = |name| Primitive::ALL.iter().filter(|it| it.paths().any(|path| path == name)).count();
    assert_eq!((count("avx512"), count("ifma")), (11, 3));
}
