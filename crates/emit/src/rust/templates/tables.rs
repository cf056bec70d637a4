
/// a, b, a + b, a - b, a * b, -a, a * a, a / 2.
const ARITHMETIC: &str = "
@arithmetic@
";

/// An input, its value, and whether it is below p.
const DECODINGS: &str = "
@decodings@
";

/// An input of twice the length, and its value.
const WIDE_DECODINGS: &str = "
@wide_decodings@
";
