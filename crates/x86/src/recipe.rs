//! The decisions that a search may take out of the back end's hands.

/// Departures from the back end's heuristics. The default makes none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// One choice for each entry of the kernel's body; missing ones are the default. The choice for a
    /// call applies to every step of the callee.
    pub choices: Vec<Choice>,
}

/// How one step departs from the heuristics. A field that does not apply to the step is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Choice {
    /// Moves the step this many places later, or earlier if negative, as far as its dependencies allow.
    pub delay: i16,
    /// Exchanges the roles of the operands: which goes to `rdx`, or which is overwritten.
    pub swap_operands: bool,
    /// Starts a carry chain on the other flag.
    pub other_flag: bool,
    /// Uses the step's other instruction sequence: `mulx` or `mul` or `imul`, `adcx` or `adc`, `lea` or `add`,
    /// a double shift or separate shifts. It may bring BMI2 or ADX into a function that had neither.
    pub other_template: bool,
    /// Loads an operand by an instruction of its own where it would have been a memory operand, and the
    /// reverse.
    pub other_load: bool,
    /// Passes over this many of the best registers when one has to be spilled.
    pub spill_rank: u8,
    /// Puts this many `nop` instructions before the step.
    pub padding: u8,
}
