func (v *Element) @method@() []byte {
	var out [Size]byte
	@kernel@(&out, &v.limb)
	return out[:]
}
