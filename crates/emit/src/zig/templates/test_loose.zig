
test "loose elements" {
    for (&arithmetic) |case| {
        const a = try element(case.a);
        const b = try element(case.b);
        var x: [5]Fe = @splat(a);
        x[0] = x[0].addLoose(b).carry();
        try expectValue(case.sum, x[0]);
        x[1] = x[1].subLoose(b).carry();
        try expectValue(case.difference, x[1]);
        x[2] = x[2].relax().mul(b.relax());
        try expectValue(case.product, x[2]);
        x[3] = x[3].negLoose().carry();
        try expectValue(case.negation, x[3]);
        x[4] = x[4].negLoose().sq();
        try expectValue(case.square, x[4]);
    }
}
