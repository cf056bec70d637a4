
fn expectSame(expected: Fe, actual: Fe) !void {
    try testing.expectEqualSlices(u8, &expected.toBytes(.big), &actual.toBytes(.big));
}

fn nonSquare() !Fe {
    var z = Fe.zero;
    for (0..10000) |_| {
        z = z.sub(Fe.one);
        if (!z.isSquare()) return z;
    }
    return error.EverythingIsSquare;
}

test "powers" {
    for (&arithmetic) |case| {
        var a = try element(case.a);
        try expectValue(case.a, a.sqn(0));
        try expectValue(case.square, a.sqn(1));
        try expectValue(1, a.pow(@splat(0)));
        const eighth = a.pow(encode(Int, 8, .little));
        a = a.sqn(3);
        try expectSame(eighth, a);
    }
}

test "inverses" {
    var batch: [arithmetic.len]Fe = undefined;
    var scratch: [arithmetic.len]Fe = undefined;
    for (&batch, &arithmetic) |*entry, case| entry.* = try element(case.a);
    try testing.expectError(error.ScratchTooShort, Fe.batchInvert(&batch, scratch[1..]));
    try testing.expectError(error.ScratchOverlaps, Fe.batchInvert(batch[0..2], batch[1..3]));
    try testing.expectError(error.ScratchOverlaps, Fe.batchInvert(batch[1..3], batch[0..2]));
    try Fe.batchInvert(batch[0..0], batch[0..0]);
    try Fe.batchInvert(&batch, &scratch);
    for (&batch, &arithmetic) |entry, case| {
        var x = try element(case.a);
        x = x.invert();
        try expectSame(x, entry);
        if (case.a == 0) try expectValue(0, x) else try expectValue(1, x.mul(try element(case.a)));
    }
}

test "symbols, by Euler's criterion" {
    const p = encode(Int, Fe.field_order, .little);
    for (&arithmetic) |case| {
        const a = try element(case.a);
        const euler = a.pow(encode(Int, Fe.field_order / 2, .little));
        const symbol: i8 = if (case.a == 0) 0 else if (euler.equivalent(Fe.one)) 1 else -1;
        try testing.expectEqual(symbol, a.legendre());
        try testing.expectEqual(symbol, Fe.kronecker(a.toBytes(.little), p));
        try testing.expectEqual(symbol >= 0, a.isSquare());
        try testing.expectEqual(case.a & 1 == 1, a.isOdd());
    }
}

test "roots" {
    const z = try nonSquare();
    for (&arithmetic) |case| {
        const a = try element(case.a);
        const b = try element(case.b);
        try expectValue(if (case.a & 1 == 0) case.a else case.negation, try a.sq().sqrt());
        const none, const is_multiple_square = a.sq().mul(z).sqrtOrZero();
        try expectValue(0, none);
        try testing.expectEqual(case.a == 0, is_multiple_square);

        const root, const is_square = Fe.sqrtRatio(a, b, z);
        try testing.expectEqual(a.mul(b).isSquare(), is_square);
        if (case.b == 0) {
            try expectValue(0, root);
        } else {
            try expectSame(if (is_square) a else a.mul(z), root.sq().mul(b));
        }
    }
    try testing.expectError(error.NotSquare, z.sqrt());
}
