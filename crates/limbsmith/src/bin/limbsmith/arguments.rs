//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use limbsmith::{Error, Language, Name, Options, Prime, Representation, Target, WordSize};

const EXAMPLES: &str = "Examples:
  limbsmith gen p256
  limbsmith gen '2^255 - 19' --name fe -o src/field
  limbsmith bench BLS12-381";

/// Writes fast, proved, constant-time field arithmetic for any odd prime of up to 1,024 bits.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as JSON.
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Generate a field, prove it, and write its files.
    Gen(GenArguments),
    /// Generate a field, prove it, and count the cycles of its machine code.
    Bench(FieldArguments),
    /// List the primes that are known by name.
    Primes,
}

/// Which field is meant.
#[derive(Args)]
pub struct FieldArguments {
    /// A name such as p256, or an expression such as '2^255 - 19'.
    #[arg(required = true, allow_negative_numbers = true)]
    prime: Vec<String>,
    /// How elements are stored.
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    repr: Representation,
    /// The number of limbs. Alone, it asks for the unsaturated form.
    #[arg(long, value_name = "N")]
    limbs: Option<usize>,
}

impl FieldArguments {
    /// The prime, put together again if the shell split it at its spaces.
    pub fn prime(&self) -> Result<Prime, Error> {
        self.prime.join(" ").parse()
    }

    /// The options that say how elements are stored.
    pub fn options(&self) -> Options {
        Options { representation: self.repr, limbs: self.limbs, ..Options::default() }
    }
}

#[derive(Args)]
pub struct GenArguments {
    #[command(flatten)]
    pub field: FieldArguments,
    /// The prefix of identifiers and file names [default: the prime's name if it has one, else fp].
    #[arg(long)]
    pub name: Option<Name>,
    /// The folder to write to, which is created if need be.
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    pub output: PathBuf,
    /// The language of the output.
    #[arg(long, value_enum, ignore_case = true, default_value = "c")]
    pub lang: Language,
    /// The bits in a limb's word.
    #[arg(long, value_enum, value_name = "BITS", default_value = "64")]
    pub word: WordSize,
    /// What code is written [default: x86-64 for 64-bit words, else portable].
    #[arg(long, value_enum, ignore_case = true)]
    pub target: Option<Target>,
    /// Write nothing, and exit with 1 if the files on disk differ from what would be written.
    #[arg(long)]
    pub check: bool,
}
