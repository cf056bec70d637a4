// The driver's further functions for a field with loose elements.

package main

import (
	"unsafe"

	"example/fp"
)

func (a arguments) loose(i int) *fp.Loose { return (*fp.Loose)(unsafe.Pointer(&a[i][0])) }

func init() {
	functions["relax"] = func(a arguments) { a.loose(0).Relax(a.element(1)) }
	functions["add_loose"] = func(a arguments) { a.loose(0).Add(a.element(1), a.element(2)) }
	functions["sub_loose"] = func(a arguments) { a.loose(0).Subtract(a.element(1), a.element(2)) }
	functions["neg_loose"] = func(a arguments) { a.loose(0).Negate(a.element(1)) }
	functions["carry"] = func(a arguments) { a.element(0).Carry(a.loose(1)) }
	functions["mul_loose"] = func(a arguments) { a.element(0).MultiplyLoose(a.loose(1), a.loose(2)) }
	functions["square_loose"] = func(a arguments) { a.element(0).SquareLoose(a.loose(1)) }
}
