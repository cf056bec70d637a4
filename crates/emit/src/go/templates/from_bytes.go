func (v *Element) @method@(in *[Size]byte) int {
	return @kernel@(&v.limb, in)
}

// SetBytes@suffix@ sets v to the @endian@-endian integer in, and returns v. If in is not Size bytes long
// or not below p, it returns nil and an error, and v is unchanged. Its timing shows whether it
// failed; [Element.@method@] shows nothing.
func (v *Element) SetBytes@suffix@(in []byte) (*Element, error) {
	if len(in) != Size {
		return nil, errLength
	}
	var decoded Element
	if decoded.@method@((*[Size]byte)(in)) != 1 {
		return nil, errRange
	}
	return v.Set(&decoded), nil
}
