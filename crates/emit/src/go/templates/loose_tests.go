
func TestLooseElements(t *testing.T) {
	for _, row := range rows(t, arithmetic) {
		var v Element
		a, b := element(t, row[0]), element(t, row[1])
		plus, minus := new(Loose).Add(a, b), new(Loose).Subtract(a, b)
		minusA, minusB := new(Loose).Negate(a), new(Loose).Negate(b)
		check(t, v.Carry(new(Loose).Relax(a)), row[0])
		check(t, v.Carry(plus), row[2])
		check(t, v.Carry(minus), row[3])
		check(t, v.MultiplyLoose(minusA, minusB), row[4])
		check(t, v.Carry(minusA), row[5])
		check(t, v.SquareLoose(minusA), row[6])
		check(t, v.Add(v.MultiplyLoose(plus, minus), new(Element).Square(b)), row[6])
	}
}
