//! The pipeline: synthesise kernels, compile them, search for certificates, and have the checker judge.
//!
//! Deterministic: the result depends on the prime's value and the options, not on threads or time.
//!
//! Start at [`Field::prove`].

pub(crate) mod certify;
mod draft;
mod evidence;
mod formulas;

use std::collections::HashMap;

use limbsmith_checker::ProvedField;
use limbsmith_emit::{File, Name};
use limbsmith_proofs::project::About;

pub(crate) use self::draft::{Draft, prove_all, refusal};
use self::evidence::Evidence;
use crate::destination::{formulas_copy, proofs_folder, tuning_copy};
use crate::{Error, Language, Optimize, Options, Prime, Tuning, TuningChoice};

/// Arithmetic modulo a prime, every path of which the checker has accepted.
#[derive(Clone, Debug)]
pub struct Field {
    prime: Prime,
    options: Options,
    choice: String,
    proved: ProvedField,
    /// What is known of each shipped formula, by the name that it has here.
    formula_remarks: HashMap<String, String>,
    /// Only if the options ask for proofs.
    evidence: Option<Evidence>,
}

impl Field {
    /// Builds and proves every function, in parallel.
    pub fn prove(prime: Prime, options: Options) -> Result<Self, Error> {
        let mut fields =
            prove_all(vec![Draft::new(prime, options)?], |_, _| {}).map_err(|(_, error)| error)?;
        Ok(fields.remove(0))
    }

    /// Proves only the operations and routines of these names, all that they call, and `formulas`, with no code for
    /// processors without BMI2 or ADX. For the cryptographic library; its types are not a stable interface.
    #[doc(hidden)]
    pub fn prove_part(
        prime: Prime,
        tuning: TuningChoice,
        names: &[&str],
        formulas: Vec<limbsmith_ir::Formula>,
    ) -> Result<ProvedField, Error> {
        let draft = Draft::partial(prime, tuning, names, formulas)?;
        Ok(prove_all(vec![draft], |_, _| {}).map_err(|(_, error)| error)?.remove(0).proved)
    }

    /// The modulus.
    pub fn prime(&self) -> &Prime {
        &self.prime
    }

    /// The representation that was chosen, and why, in a line.
    pub fn choice(&self) -> &str {
        &self.choice
    }

    /// The tuning that its layout and some of its machine code come from, if any.
    pub fn tuning(&self) -> Option<&Tuning> {
        self.options.tuning_for(&self.prime)
    }

    /// The code, as the checker accepted it. For the command line; its type is not a stable interface.
    #[doc(hidden)]
    pub fn proved(&self) -> &ProvedField {
        &self.proved
    }

    /// The form of each path of its lanes, in a few words. For the command line.
    #[doc(hidden)]
    pub fn lane_forms(&self) -> Vec<String> {
        let Some(lanes) = self.proved.lanes() else { return Vec::new() };
        let is_present = |isa| lanes.paths().iter().any(|path| path.isa() == isa);
        let paths = limbsmith_synth::lanes::paths(self.proved.layout(), lanes.count(), is_present);
        paths.iter().map(|path| path.summary()).collect()
    }

    /// Whether its files include a Lean project.
    pub fn has_proofs(&self) -> bool {
        self.evidence.is_some()
    }

    /// What else was considered. For the command line; its type is not a stable interface.
    #[doc(hidden)]
    pub fn explanation(&self) -> limbsmith_synth::Explanation {
        let explain = match self.options.optimize {
            Optimize::Speed => limbsmith_synth::explain,
            Optimize::Size => limbsmith_synth::compact::explain,
        };
        let mut allowed = self.options.for_synthesis();
        let Some(tuning) = self.tuning() else { return explain(self.prime.value(), &allowed) };
        if tuning.layout.loose_max.is_some() {
            (allowed.repr, allowed.limbs) =
                (limbsmith_synth::Repr::Unsaturated, Some(tuning.layout.limbs.len()));
        }
        let mut explanation = explain(self.prime.value(), &allowed);
        let candidates = explanation.candidates.iter().enumerate();
        let fitting = candidates.filter(|(_, candidate)| candidate.description.starts_with(&self.choice));
        let cheapest =
            fitting.filter_map(|(index, candidate)| Some((candidate.price.clone().ok()?, index))).min();
        explanation.winner = cheapest.map(|(_, index)| index);
        explanation.reason =
            "The tuning decides the layout, whatever the prices. Its multiplications are its own.".to_owned();
        explanation
    }

    /// The source code, copies of the tuning and the formulas if any were given, and then the proofs if the options ask for them.
    pub fn files(&self, name: &Name) -> Result<Vec<File>, Error> {
        let usage = self.prime.named().map(|entry| format!("Known as {}: {}.", entry.name, entry.usage));
        let options = limbsmith_emit::Options {
            name: name.clone(),
            prime: self.prime.to_string(),
            remarks: [usage, Some(format!("Representation: {}.", self.choice)), self.remark_on_tuning(name)]
                .into_iter()
                .flatten()
                .collect(),
            formula_remarks: self.formula_remarks.clone(),
            command: self.command(name),
        };
        let mut files =
            self.options.language.printer().print(&self.proved, &options).map_err(|cause| match cause {
                limbsmith_emit::Error::Name(why) => Error::input(why).help("choose another name"),
                _ => Error::unproved("cannot print the field".to_owned(), cause),
            })?;
        if let TuningChoice::Given(tuning) = &self.options.tuning {
            // The copy keeps the user's path out of the files, and lets `check --generated` make them again.
            let text = format!("# {}\n{}", limbsmith_emit::MARKER, tuning.text());
            files.push(File { name: tuning_copy(name), text });
        }
        if !self.options.formulas.is_empty() {
            files.push(File { name: formulas_copy(name), text: self.options.formulas.copy() });
        }
        if let Some(evidence) = &self.evidence {
            let (prefix, folder) = (name.to_string(), proofs_folder(name));
            let about = About {
                marker: limbsmith_emit::MARKER,
                name: &prefix,
                prime: &options.prime,
                command: &options.command,
            };
            let proofs = evidence.project(&self.proved, about).into_files().into_iter();
            files.extend(proofs.map(|(path, text)| File { name: format!("{folder}/{path}"), text }));
        }
        Ok(files)
    }

    pub(crate) fn language(&self) -> Language {
        self.options.language
    }

    fn remark_on_tuning(&self, name: &Name) -> Option<String> {
        let tuning = self.tuning()?;
        let origin = match tuning.path() {
            Some(_) => format!("the one in {}", tuning_copy(name)),
            None => "the one that Limbsmith ships for this prime".to_owned(),
        };
        let warning = " Its assembly keeps values in SSE2 registers, so it must not run in a kernel that does not save them.";
        Some(format!("Tuning: {origin}.{}", if tuning.uses_vector_registers() { warning } else { "" }))
    }

    /// A command line that asks for this field, the same however it was in fact asked for.
    fn command(&self, name: &Name) -> String {
        let prime =
            self.prime.named().map_or_else(|| format!("'{}'", self.prime), |entry| entry.name.to_owned());
        format!(
            "limbsmith gen {prime} --name {name}{}",
            self.options.flags(&tuning_copy(name), &formulas_copy(name))
        )
    }
}
