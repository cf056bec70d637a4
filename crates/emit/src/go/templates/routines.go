
// IsOdd returns 1 if the canonical value of v is odd, and otherwise 0.
@is_odd@
func (v *Element) IsOdd() int {
	return isOddRoutine(&v.limb)
}

// SquareN sets v to a squared count times, and returns v. It panics if count is negative.
@square_n@
func (v *Element) SquareN(a *Element, count int) *Element {
	if count < 0 {
		panic("@name@: negative SquareN count")
	}
	squareNRoutine(&v.limb, &a.limb, count)
	return v
}

// Pow sets v = a^exponent, and returns v. If exponent is not Size bytes long, it returns nil and an
// error, and v is unchanged.
@pow@
func (v *Element) Pow(a *Element, exponent []byte) (*Element, error) {
	if len(exponent) != Size {
		return nil, errLength
	}
	powRoutine(&v.limb, &a.limb, (*[Size]byte)(exponent))
	return v, nil
}

// Invert sets v = 1 / a, or v = 0 if a is 0, and returns v.
@invert@
func (v *Element) Invert(a *Element) *Element {
	invertRoutine(&v.limb, &a.limb)
	return v
}

// BatchInvert inverts each of the elements in place, with only one inversion. It allocates the
// scratch space of the contract, in which count is len(elements).
@batch_invert@
func BatchInvert(elements []Element) {
	batchInvertRoutine(elements, make([]Element, len(elements)), len(elements))
}

// IsSquare returns 1 if v is a square, and otherwise 0.
@is_square@
func (v *Element) IsSquare() int {
	return isSquareRoutine(&v.limb)
}

// Legendre returns Legendre's symbol of v, which is -1, 0 or 1.
@legendre@
func (v *Element) Legendre() int {
	return legendreRoutine(&v.limb)
}

// Kronecker returns Kronecker's symbol of the integers a and b. If either is not Size bytes long,
// it returns 0 and an error.
@kronecker@
func Kronecker(a, b []byte) (int, error) {
	if len(a) != Size || len(b) != Size {
		return 0, errLength
	}
	return kroneckerRoutine((*[Size]byte)(a), (*[Size]byte)(b)), nil
}

// Sqrt sets v to the even square root of a, and returns v and 1. If there is none, it sets v = 0,
// and returns v and 0.
@sqrt@
func (v *Element) Sqrt(a *Element) (root *Element, wasSquare int) {
	return v, sqrtRoutine(&v.limb, &a.limb)
}

// SqrtRatio sets out to a square root of u / v, and returns out and 1. If there is none, it sets
// out to a root of z * u / v, and returns out and 0. z must not be a square.
@sqrt_ratio@
func (out *Element) SqrtRatio(u, v, z *Element) (root *Element, wasSquare int) {
	return out, sqrtRatioRoutine(&out.limb, &u.limb, &v.limb, &z.limb)
}
