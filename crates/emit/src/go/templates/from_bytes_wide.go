func (v *Element) @method@(in []byte) (*Element, error) {
	if len(in) != 2*Size {
		return nil, errLength
	}
	@kernel@(&v.limb, (*[2 * Size]byte)(in))
	return v, nil
}
