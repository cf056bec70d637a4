//! Tests the field where carries happen, against results that were computed with big integers.
//!
//! Run it with `zig test @name@_test.zig`, in the modes that you ship.

const std = @import("std");
const testing = std.testing;

const Fe = @import("@name@.zig").Fe;

const Int = u@bits@;
const WideInt = u@wide_bits@;
const orders = [_]std.lang.Endian{ .little, .big };

fn encode(comptime T: type, value: T, endian: std.lang.Endian) [@bitSizeOf(T) / 8]u8 {
    var bytes: [@bitSizeOf(T) / 8]u8 = undefined;
    std.mem.writeInt(T, &bytes, value, endian);
    return bytes;
}

fn element(value: Int) !Fe {
    return Fe.fromBytes(encode(Int, value, .little), .little);
}

fn expectValue(expected: Int, actual: Fe) !void {
    for (orders) |endian| {
        try testing.expectEqualSlices(u8, &encode(Int, expected, endian), &actual.toBytes(endian));
    }
}

test "constants" {
    try expectValue(0, Fe.zero);
    try expectValue(1, Fe.one);
}

test "arithmetic, with the result assigned to the first operand" {
    for (&arithmetic) |case| {
        const a = try element(case.a);
        const b = try element(case.b);
        var x: [6]Fe = @splat(a);
        x[0] = x[0].add(b);
        try expectValue(case.sum, x[0]);
        x[1] = x[1].sub(b);
        try expectValue(case.difference, x[1]);
        x[2] = x[2].mul(b);
        try expectValue(case.product, x[2]);
        x[3] = x[3].neg();
        try expectValue(case.negation, x[3]);
        x[4] = x[4].sq();
        try expectValue(case.square, x[4]);
        x[5] = x[5].half();
        try expectValue(case.half, x[5]);
    }
}

test "arithmetic, with the result assigned to the second operand or to both" {
    for (&arithmetic) |case| {
        var a = try element(case.a);
        var y: [3]Fe = @splat(try element(case.b));
        y[0] = a.add(y[0]);
        try expectValue(case.sum, y[0]);
        y[1] = a.sub(y[1]);
        try expectValue(case.difference, y[1]);
        y[2] = a.mul(y[2]);
        try expectValue(case.product, y[2]);
        a = a.mul(a);
        try expectValue(case.square, a);
    }
}

test "comparisons and choices" {
    for (&arithmetic) |case| {
        var a = try element(case.a);
        var b = try element(case.b);
        try testing.expectEqual(case.a == case.b, a.equivalent(b));
        try testing.expectEqual(case.a == case.b, a.sub(b).isZero());
        for ([_]u1{ 0, 1 }) |cond| {
            const first, const second = if (cond == 1) [_]Int{ case.a, case.b } else [_]Int{ case.b, case.a };
            var x: [2]Fe = @splat(b);
            x[0] = Fe.select(cond, a, x[0]);
            try expectValue(first, x[0]);
            x[1].cMov(a, cond);
            try expectValue(first, x[1]);
            x[1].cMov(x[1], cond);
            try expectValue(first, x[1]);
            Fe.cSwap(cond, &a, &b);
            try expectValue(second, a);
            try expectValue(first, b);
        }
    }
}
@loose@@wide@
test "decoding" {
    for (&decodings) |case| {
        for (orders) |endian| {
            const bytes = encode(Int, case.input, endian);
            const reduced, const is_canonical = Fe.fromBytesReduced(bytes, endian);
            try expectValue(case.value, reduced);
            try testing.expectEqual(case.is_canonical, is_canonical);
            try testing.expectEqual(case.is_canonical, !std.meta.isError(Fe.fromBytes(bytes, endian)));
        }
    }
}

test "wide decoding" {
    for (&wide_decodings) |case| {
        for (orders) |endian| {
            try expectValue(case.value, Fe.fromBytesWide(encode(WideInt, case.input, endian), endian));
        }
    }
}
@routines@
const Arithmetic = struct {
    a: Int,
    b: Int,
    sum: Int,
    difference: Int,
    product: Int,
    negation: Int,
    square: Int,
    half: Int,
};

const arithmetic = [_]Arithmetic{
@arithmetic@};

const decodings = [_]struct { input: Int, value: Int, is_canonical: bool }{
@decodings@};

const wide_decodings = [_]struct { input: WideInt, value: Int }{
@wide_decodings@};
