
test "wide products" {
    for (&arithmetic) |case| {
        const a = try element(case.a);
        try expectValue(case.product, a.mulWide(try element(case.b)).reduce());
    }
}

test "small multiples" {
    for (&arithmetic) |case| {
        const a = try element(case.a);
        var doubled = a;
        for (0..32) |_| doubled = doubled.add(doubled);
        // (2^32 - 1) * a - 2^32 * a = -a.
        try expectValue(case.negation, a.mulSmall(0xffffffff).sub(doubled));
    }
}
