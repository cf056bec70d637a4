
// a, b, a + b, a - b, a * b, -a, a * a, a / 2.
const arithmetic = `
@arithmetic@
`

// An input, its value, and whether it is below p.
const decodings = `
@decodings@
`

// An input of twice the length, and its value.
const wideDecodings = `
@wide_decodings@
`
