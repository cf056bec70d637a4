//! Proves the look-ups and digit kernels that a family's programs call.

use limbsmith_checker::crypto::{Evidence, ProvedFunction, check};
use limbsmith_checker::program::Callee;
pub use limbsmith_crypto_kernels::words::Word;
use limbsmith_ir::crypto::Code;

use crate::Module;

/// Proves `code` for a task.
pub fn prove(word: Word, code: Code) -> Result<ProvedFunction, String> {
    let kernel = check(&word.task(), 1, code, &Evidence::hints(&[]));
    kernel
        .and_then(|kernel| ProvedFunction::new(vec![kernel]))
        .map_err(|why| format!("{}: {why}", word.name()))
}

/// A folder of kernels. The path `portable` has them all, and `adx` those that AVX2 makes faster.
pub struct Kernels {
    algorithm: &'static str,
    portable: Vec<(String, ProvedFunction)>,
    adx: Vec<(String, ProvedFunction)>,
}

impl Kernels {
    /// Compiles and proves them.
    pub fn prove(algorithm: &'static str, words: &[Word]) -> Result<Self, String> {
        let path = |compile: fn(Word) -> Option<Code>| {
            let function =
                |&word: &Word| Some(prove(word, compile(word)?).map(|proved| (word.name(), proved)));
            words.iter().filter_map(function).collect::<Result<Vec<_>, _>>()
        };
        Ok(Self { algorithm, portable: path(|word| Some(word.portable()))?, adx: path(Word::avx2)? })
    }

    /// For programs on `path`, which is `adx` or `portable`. With `None`, each printed path calls the one of its name.
    pub fn callees(&self, path: Option<&str>) -> Vec<Callee> {
        let callee = |(name, function): &(String, ProvedFunction)| {
            let path = if self.adx.iter().any(|(fast, _)| fast == name) { path } else { Some("portable") };
            let module = path.map_or(self.algorithm.into(), |path| format!("{}::{path}", self.algorithm));
            Callee::kernel(&module, name, function)
        };
        self.portable.iter().map(callee).collect()
    }

    /// Their files.
    pub fn modules(&self) -> Result<Vec<Module>, String> {
        let module = |(path, functions): (&'static str, &Vec<(String, ProvedFunction)>)| {
            let named =
                Vec::from_iter(functions.iter().map(|(name, function)| (name.as_str(), function.clone())));
            let text =
                limbsmith_emit::crypto::path(self.algorithm, path, &named).map_err(|why| why.to_string())?;
            let image = |(_, function): &(String, ProvedFunction)| match function.kernels()[0].code() {
                Code::Machine(image) => Some(image.clone()),
                _ => None,
            };
            Ok(Module {
                algorithm: self.algorithm,
                path,
                text,
                images: functions.iter().filter_map(image).collect(),
            })
        };
        let paths = [("portable", &self.portable), ("adx", &self.adx)];
        paths.into_iter().filter(|(_, functions)| !functions.is_empty()).map(module).collect()
    }
}
