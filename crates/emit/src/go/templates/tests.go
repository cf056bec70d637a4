// Boundary vectors aimed at carries. The expected results were computed with big integers.

package @name@

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"
)

// rows decodes a table, whose cells are little-endian bytes in hexadecimal.
func rows(t *testing.T, table string) (decoded [][][]byte) {
	for _, line := range strings.Split(strings.TrimSpace(table), "\n") {
		var row [][]byte
		for _, cell := range strings.Fields(line) {
			value, err := hex.DecodeString(cell)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, value)
		}
		decoded = append(decoded, row)
	}
	return decoded
}

func element(t *testing.T, encoding []byte) *Element {
	v, err := new(Element).SetBytes(encoding)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func reversed(in []byte) []byte {
	out := make([]byte, len(in))
	for i, b := range in {
		out[len(in)-1-i] = b
	}
	return out
}

func check(t *testing.T, got *Element, want []byte) {
	t.Helper()
	if !bytes.Equal(got.Bytes(), want) || !bytes.Equal(got.BytesBE(), reversed(want)) {
		t.Errorf("got %x (big-endian %x), want %x", got.Bytes(), got.BytesBE(), want)
	}
}

func TestArithmetic(t *testing.T) {
	type E = Element
	for _, row := range rows(t, arithmetic) {
		a, b := element(t, row[0]), element(t, row[1])
		for i, operation := range []func(v, a, b *E) *E{(*E).Add, (*E).Subtract, (*E).Multiply} {
			x, y := *a, *b
			check(t, operation(new(E), a, b), row[2+i])
			check(t, operation(&x, &x, b), row[2+i])
			check(t, operation(&y, a, &y), row[2+i])
		}
		for i, operation := range []func(v, a *E) *E{(*E).Negate, (*E).Square, (*E).Halve} {
			x := *a
			check(t, operation(new(E), a), row[5+i])
			check(t, operation(&x, &x), row[5+i])
		}
		check(t, new(E).Add(a, new(E)), row[0])
		check(t, new(E).Add(a, new(E).Set(b).Zero()), row[0])
		check(t, new(E).Multiply(a, new(E).One()), row[0])
	}
}

func TestComparisonsAndChoices(t *testing.T) {
	for _, row := range rows(t, arithmetic) {
		a, b := element(t, row[0]), element(t, row[1])
		same := bytes.Equal(row[0], row[1])
		if (a.Equal(b) == 1) != same || (new(Element).Subtract(a, b).IsZero() == 1) != same {
			t.Errorf("%x and %x compare wrongly", row[0], row[1])
		}
		for cond := 0; cond <= 1; cond++ {
			x, y := *a, *b
			x.Swap(&y, cond)
			check(t, &x, row[cond])
			check(t, &y, row[1-cond])
			check(t, new(Element).Select(a, b, cond), row[1-cond])
		}
	}
}

func TestDecoding(t *testing.T) {
	for _, row := range rows(t, decodings) {
		var little, big Element
		canonical := int(row[2][0])
		if little.SetReducedBytes((*[Size]byte)(row[0])) != canonical ||
			big.SetReducedBytesBE((*[Size]byte)(reversed(row[0]))) != canonical {
			t.Errorf("%x is compared wrongly with p", row[0])
		}
		check(t, &little, row[1])
		check(t, &big, row[1])

		_, littleErr := little.Zero().SetBytes(row[0])
		_, bigErr := big.Zero().SetBytesBE(reversed(row[0]))
		if (littleErr == nil) != (canonical == 1) || (bigErr == nil) != (canonical == 1) {
			t.Errorf("%x gives the errors %v and %v", row[0], littleErr, bigErr)
		}
		want := [2][]byte{make([]byte, Size), row[1]}[canonical]
		check(t, &little, want)
		check(t, &big, want)
	}
}

func TestWideDecoding(t *testing.T) {
	for _, row := range rows(t, wideDecodings) {
		little, littleErr := new(Element).SetWideBytes(row[0])
		big, bigErr := new(Element).SetWideBytesBE(reversed(row[0]))
		if littleErr != nil || bigErr != nil {
			t.Fatal(littleErr, bigErr)
		}
		check(t, little, row[1])
		check(t, big, row[1])
	}
}

func TestWrongLengthsAreRefused(t *testing.T) {
	var v Element
	for _, set := range []func([]byte) (*Element, error){v.SetBytes, v.SetBytesBE, v.SetWideBytes, v.SetWideBytesBE} {
		for _, length := range []int{0, Size - 1, 2*Size + 1} {
			if _, err := set(make([]byte, length)); err == nil {
				t.Errorf("%d bytes were accepted", length)
			}
		}
	}
}
