// Driver gives a generated package the interface of a generated C field, through a pipe.
//
// A request is a function's name and its arguments, each as "address:bytes"; a condition or count is one byte.
// Arguments with one address are one object. The answer is the result and each argument.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"example/fp"
)

type arguments [][]byte

func (a arguments) element(i int) *fp.Element     { return (*fp.Element)(unsafe.Pointer(&a[i][0])) }
func (a arguments) encoding(i int) *[fp.Size]byte { return (*[fp.Size]byte)(a[i]) }
func (a arguments) number(i int) int              { return int(a[i][0]) }

var result int

var functions = map[string]func(a arguments){
	"zero":               func(a arguments) { a.element(0).Zero() },
	"one":                func(a arguments) { a.element(0).One() },
	"from_bytes":         func(a arguments) { result = a.element(0).SetReducedBytes(a.encoding(1)) },
	"from_bytes_be":      func(a arguments) { result = a.element(0).SetReducedBytesBE(a.encoding(1)) },
	"from_bytes_wide":    func(a arguments) { a.element(0).SetWideBytes(a[1]) },
	"from_bytes_wide_be": func(a arguments) { a.element(0).SetWideBytesBE(a[1]) },
	"to_bytes":           func(a arguments) { copy(a[0], a.element(1).Bytes()) },
	"to_bytes_be":        func(a arguments) { copy(a[0], a.element(1).BytesBE()) },
	"add":                func(a arguments) { a.element(0).Add(a.element(1), a.element(2)) },
	"sub":                func(a arguments) { a.element(0).Subtract(a.element(1), a.element(2)) },
	"mul":                func(a arguments) { a.element(0).Multiply(a.element(1), a.element(2)) },
	"neg":                func(a arguments) { a.element(0).Negate(a.element(1)) },
	"square":             func(a arguments) { a.element(0).Square(a.element(1)) },
	"half":               func(a arguments) { a.element(0).Halve(a.element(1)) },
	"equal":              func(a arguments) { result = a.element(0).Equal(a.element(1)) },
	"is_zero":            func(a arguments) { result = a.element(0).IsZero() },
	"select":             func(a arguments) { a.element(0).Select(a.element(2), a.element(3), a.number(1)) },
	"swap":               func(a arguments) { a.element(1).Swap(a.element(2), a.number(0)) },
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words := strings.Fields(lines.Text())
		objects := map[string][]byte{}
		var given arguments
		for _, word := range words[1:] {
			if objects[word] == nil {
				contents, err := hex.DecodeString(word[strings.Index(word, ":")+1:])
				if err != nil {
					panic(err)
				}
				// Rounding the capacity up to whole words aligns the object.
				objects[word] = append(make([]byte, 0, (len(contents)+7)&^7), contents...)
			}
			given = append(given, objects[word])
		}
		functions[words[0]](given)
		answer := fmt.Sprint(result)
		for _, argument := range given {
			answer += " " + hex.EncodeToString(argument)
		}
		fmt.Println(answer)
	}
}
