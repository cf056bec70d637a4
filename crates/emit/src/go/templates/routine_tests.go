
// The tests below check identities on the same operands.

var minusOne = new(Element).Negate(new(Element).One())

func power(t *testing.T, a *Element, exponent []byte) *Element {
	v := *a
	if _, err := v.Pow(&v, exponent); err != nil {
		t.Fatal(err)
	}
	return &v
}

func nonSquare(t *testing.T) *Element {
	z := new(Element)
	for i := 0; i < 10000; i++ {
		if z.Add(z, minusOne).IsSquare() == 0 {
			return z
		}
	}
	t.Fatal("every element seems to be a square")
	return nil
}

func TestPowers(t *testing.T) {
	for _, row := range rows(t, arithmetic) {
		a, square := element(t, row[0]), element(t, row[6])
		check(t, new(Element).SquareN(a, 0), row[0])
		check(t, new(Element).SquareN(a, 1), row[6])
		check(t, square.SquareN(square, 2), power(t, a, append([]byte{8}, make([]byte, Size-1)...)).Bytes())
		check(t, power(t, a, make([]byte, Size)), new(Element).One().Bytes())
	}
}

func TestInverses(t *testing.T) {
	table := rows(t, arithmetic)
	batch := make([]Element, len(table))
	for i, row := range table {
		batch[i] = *element(t, row[0])
	}
	BatchInvert(nil)
	BatchInvert(batch)
	for i, row := range table {
		a, inverse := element(t, row[0]), element(t, row[0])
		inverse.Invert(inverse)
		check(t, &batch[i], inverse.Bytes())
		if a.IsZero() == 1 {
			check(t, inverse, row[0])
		} else {
			check(t, a.Multiply(a, inverse), new(Element).One().Bytes())
		}
	}
}

func TestSymbols(t *testing.T) {
	// As elements, (p - 1) / 2 is half of -1. As integers, p is p - 1 with its lowest bit set.
	half, p := new(Element).Halve(minusOne).Bytes(), minusOne.Bytes()
	p[0] |= 1
	values := map[int]*Element{-1: minusOne, 0: new(Element), 1: new(Element).One()}
	for _, row := range rows(t, arithmetic) {
		a := element(t, row[0])
		symbol := a.Legendre()
		if euler := values[symbol]; euler == nil || euler.Equal(power(t, a, half)) != 1 {
			t.Errorf("the symbol of %x is not %d, by Euler's criterion", row[0], symbol)
		}
		if kronecker, err := Kronecker(row[0], p); err != nil || kronecker != symbol {
			t.Errorf("Kronecker(%x, p) = %d, %v; want %d", row[0], kronecker, err, symbol)
		}
		if (a.IsSquare() == 1) != (symbol >= 0) || a.IsOdd() != int(row[0][0]&1) {
			t.Errorf("IsSquare or IsOdd is wrong for %x", row[0])
		}
	}
}

func TestRoots(t *testing.T) {
	z := nonSquare(t)
	for _, row := range rows(t, arithmetic) {
		a, b, square := element(t, row[0]), element(t, row[1]), element(t, row[6])
		root, wasSquare := square.Sqrt(square)
		check(t, root, [2][]byte{row[0], row[5]}[row[0][0]&1])
		_, wasMultipleSquare := root.Sqrt(new(Element).Multiply(z, element(t, row[6])))
		check(t, root, make([]byte, Size))
		if wasSquare != 1 || wasMultipleSquare != a.IsZero() {
			t.Errorf("Sqrt answers wrongly for the square of %x, or for z times that", row[0])
		}

		_, wasSquare = root.SqrtRatio(a, b, z)
		if wasSquare != element(t, row[4]).IsSquare() {
			t.Errorf("SqrtRatio answers wrongly for %x / %x", row[0], row[1])
		}
		if b.IsZero() == 1 {
			check(t, root, row[1])
		} else {
			numerator := new(Element).Select(a, new(Element).Multiply(z, a), wasSquare)
			check(t, root.Multiply(root.Square(root), b), numerator.Bytes())
		}
	}
}

func TestWrongExponentsAndCountsAreRefused(t *testing.T) {
	right := make([]byte, Size)
	for _, wrong := range [][]byte{right[1:], make([]byte, Size+1)} {
		_, powErr := new(Element).Pow(minusOne, wrong)
		_, firstErr := Kronecker(wrong, right)
		_, secondErr := Kronecker(right, wrong)
		if powErr == nil || firstErr == nil || secondErr == nil {
			t.Errorf("%d bytes were accepted", len(wrong))
		}
	}
	defer func() {
		if recover() == nil {
			t.Error("a negative count was accepted")
		}
	}()
	new(Element).SquareN(minusOne, -1)
}
