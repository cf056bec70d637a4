package @name@

import "errors"

// Size is the length of an encoded element, in bytes.
const Size = @size@

var (
	errLength = errors.New("@name@: the encoding has the wrong length")
	errRange  = errors.New("@name@: the encoded integer is not below the prime")
)

// incomparable takes no space, and keeps == from comparing limbs where values were meant.
type incomparable [0]func()
