// The driver's further functions for a field with small multiples and wide products.

package main

import (
	"unsafe"

	"example/fp"
)

func (a arguments) wide(i int) *fp.Wide  { return (*fp.Wide)(unsafe.Pointer(&a[i][0])) }
func (a arguments) integer(i int) uint32 { return *(*uint32)(unsafe.Pointer(&a[i][0])) }

func init() {
	functions["mul_small"] = func(a arguments) { a.element(0).MultiplySmall(a.element(1), a.integer(2)) }
	functions["mul_wide"] = func(a arguments) { a.wide(0).Multiply(a.element(1), a.element(2)) }
	functions["reduce_wide"] = func(a arguments) { a.element(0).Reduce(a.wide(1)) }
}
