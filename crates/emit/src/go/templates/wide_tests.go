
func TestWideProducts(t *testing.T) {
	for _, row := range rows(t, arithmetic) {
		a, b := element(t, row[0]), element(t, row[1])
		check(t, new(Element).Reduce(new(Wide).Multiply(a, b)), row[4])
	}
}

func TestSmallMultiples(t *testing.T) {
	for _, row := range rows(t, arithmetic) {
		a, doubled := element(t, row[0]), element(t, row[0])
		for i := 0; i < 32; i++ {
			doubled.Add(doubled, doubled)
		}
		// (2^32 - 1) * a - 2^32 * a = -a.
		check(t, a.Subtract(a.MultiplySmall(a, 1<<32-1), doubled), row[5])
	}
}
