// The driver's further functions for a field with routines.

package main

import (
	"reflect"
	"unsafe"

	"example/fp"
)

// batchInvert goes through a copy, because Go may pad an element where C does not.
func batchInvert(a arguments) {
	elements := make([]fp.Element, a.number(2))
	limbs, _ := reflect.TypeOf(fp.Element{}).FieldByName("limb")
	size := int(limbs.Type.Size())
	contents := func(i int) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&elements[i])), size) }
	for i := range elements {
		copy(contents(i), a[0][i*size:])
	}
	fp.BatchInvert(elements)
	for i := range elements {
		copy(a[0][i*size:], contents(i))
	}
}

func init() {
	functions["is_odd"] = func(a arguments) { result = a.element(0).IsOdd() }
	functions["square_n"] = func(a arguments) { a.element(0).SquareN(a.element(1), a.number(2)) }
	functions["pow"] = func(a arguments) { a.element(0).Pow(a.element(1), a[2]) }
	functions["invert"] = func(a arguments) { a.element(0).Invert(a.element(1)) }
	functions["batch_invert"] = batchInvert
	functions["is_square"] = func(a arguments) { result = a.element(0).IsSquare() }
	functions["legendre"] = func(a arguments) { result = a.element(0).Legendre() }
	functions["kronecker"] = func(a arguments) { result, _ = fp.Kronecker(a[0], a[1]) }
	functions["sqrt"] = func(a arguments) { _, result = a.element(0).Sqrt(a.element(1)) }
	functions["sqrt_ratio"] = func(a arguments) {
		_, result = a.element(0).SqrtRatio(a.element(1), a.element(2), a.element(3))
	}
}
