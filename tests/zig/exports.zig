//! Gives a Zig field the functions of a C one. Each assigns straight to its output, which may be an input.

const std = @import("std");

/// Exports `<prefix>_add` and the rest for the generated file `field`.
pub fn all(comptime field: type, comptime prefix: []const u8) void {
    const tight = Tight(field.Fe);
    for (.{ "zero", "one", "add", "sub", "mul", "neg", "square", "half", "equal", "is_zero", "select", "swap" }) |name| {
        @export(&@field(tight, name), .{ .name = prefix ++ "_" ++ name });
    }
    for (.{ "from_bytes", "from_bytes_wide", "to_bytes" }) |name| {
        @export(&@field(Encodings(field.Fe, .little), name), .{ .name = prefix ++ "_" ++ name });
        @export(&@field(Encodings(field.Fe, .big), name), .{ .name = prefix ++ "_" ++ name ++ "_be" });
    }
    if (@hasDecl(field.Fe, "invert")) {
        const names = .{ "is_odd", "square_n", "pow", "invert", "batch_invert", "is_square", "legendre", "kronecker", "sqrt", "sqrt_ratio" };
        for (names) |name| @export(&@field(Routines(field.Fe), name), .{ .name = prefix ++ "_" ++ name });
    }
    if (@hasDecl(field, "Wide")) {
        for (.{ "mul_small", "mul_wide", "reduce_wide" }) |name| {
            @export(&@field(Products(field.Fe, field.Wide), name), .{ .name = prefix ++ "_" ++ name });
        }
    }
    if (!@hasDecl(field, "Loose")) return;
    for (.{ "relax", "add_loose", "sub_loose", "neg_loose", "carry", "mul_loose", "square_loose" }) |name| {
        @export(&@field(Delayed(field.Fe, field.Loose), name), .{ .name = prefix ++ "_" ++ name });
    }
}

fn Tight(comptime Fe: type) type {
    return struct {
        fn zero(out: *Fe) callconv(.c) void {
            out.* = Fe.zero;
        }
        fn one(out: *Fe) callconv(.c) void {
            out.* = Fe.one;
        }
        fn add(out: *Fe, a: *const Fe, b: *const Fe) callconv(.c) void {
            out.* = a.add(b.*);
        }
        fn sub(out: *Fe, a: *const Fe, b: *const Fe) callconv(.c) void {
            out.* = a.sub(b.*);
        }
        fn mul(out: *Fe, a: *const Fe, b: *const Fe) callconv(.c) void {
            out.* = a.mul(b.*);
        }
        fn neg(out: *Fe, a: *const Fe) callconv(.c) void {
            out.* = a.neg();
        }
        fn square(out: *Fe, a: *const Fe) callconv(.c) void {
            out.* = a.sq();
        }
        fn half(out: *Fe, a: *const Fe) callconv(.c) void {
            out.* = a.half();
        }
        fn equal(a: *const Fe, b: *const Fe) callconv(.c) c_int {
            return @intFromBool(a.equivalent(b.*));
        }
        fn is_zero(a: *const Fe) callconv(.c) c_int {
            return @intFromBool(a.isZero());
        }
        fn select(out: *Fe, cond: c_uint, a: *const Fe, b: *const Fe) callconv(.c) void {
            out.* = Fe.select(@truncate(cond), a.*, b.*);
        }
        fn swap(cond: c_uint, a: *Fe, b: *Fe) callconv(.c) void {
            Fe.cSwap(@truncate(cond), a, b);
        }
    };
}

fn Encodings(comptime Fe: type, comptime endian: std.lang.Endian) type {
    return struct {
        fn from_bytes(out: *Fe, in: *const [Fe.encoded_length]u8) callconv(.c) c_int {
            out.*, const is_canonical = Fe.fromBytesReduced(in.*, endian);
            return @intFromBool(is_canonical);
        }
        fn from_bytes_wide(out: *Fe, in: *const [2 * Fe.encoded_length]u8) callconv(.c) void {
            out.* = Fe.fromBytesWide(in.*, endian);
        }
        fn to_bytes(out: *[Fe.encoded_length]u8, a: *const Fe) callconv(.c) void {
            out.* = a.toBytes(endian);
        }
    };
}

fn Routines(comptime Fe: type) type {
    const Bytes = [Fe.encoded_length]u8;
    return struct {
        fn is_odd(a: *const Fe) callconv(.c) c_int {
            return @intFromBool(a.isOdd());
        }
        fn square_n(out: *Fe, a: *const Fe, count: usize) callconv(.c) void {
            out.* = a.sqn(count);
        }
        fn pow(out: *Fe, a: *const Fe, exponent: *const Bytes) callconv(.c) void {
            out.* = a.pow(exponent.*);
        }
        fn invert(out: *Fe, a: *const Fe) callconv(.c) void {
            out.* = a.invert();
        }
        fn batch_invert(elements: [*]Fe, scratch: [*]Fe, count: usize) callconv(.c) void {
            Fe.batchInvert(elements[0..count], scratch[0..count]) catch @trap();
        }
        fn is_square(a: *const Fe) callconv(.c) c_int {
            return @intFromBool(a.isSquare());
        }
        fn legendre(a: *const Fe) callconv(.c) c_int {
            return a.legendre();
        }
        fn kronecker(a: *const Bytes, b: *const Bytes) callconv(.c) c_int {
            return Fe.kronecker(a.*, b.*);
        }
        fn sqrt(out: *Fe, a: *const Fe) callconv(.c) c_int {
            out.*, const answer = a.sqrtOrZero();
            return @intFromBool(answer);
        }
        fn sqrt_ratio(out: *Fe, u: *const Fe, v: *const Fe, z: *const Fe) callconv(.c) c_int {
            out.*, const answer = Fe.sqrtRatio(u.*, v.*, z.*);
            return @intFromBool(answer);
        }
    };
}

fn Products(comptime Fe: type, comptime Wide: type) type {
    return struct {
        fn mul_small(out: *Fe, a: *const Fe, k: u32) callconv(.c) void {
            out.* = a.mulSmall(k);
        }
        fn mul_wide(out: *Wide, a: *const Fe, b: *const Fe) callconv(.c) void {
            out.* = a.mulWide(b.*);
        }
        fn reduce_wide(out: *Fe, a: *const Wide) callconv(.c) void {
            out.* = a.reduce();
        }
    };
}

fn Delayed(comptime Fe: type, comptime Loose: type) type {
    return struct {
        fn relax(out: *Loose, a: *const Fe) callconv(.c) void {
            out.* = a.relax();
        }
        fn add_loose(out: *Loose, a: *const Fe, b: *const Fe) callconv(.c) void {
            out.* = a.addLoose(b.*);
        }
        fn sub_loose(out: *Loose, a: *const Fe, b: *const Fe) callconv(.c) void {
            out.* = a.subLoose(b.*);
        }
        fn neg_loose(out: *Loose, a: *const Fe) callconv(.c) void {
            out.* = a.negLoose();
        }
        fn carry(out: *Fe, a: *const Loose) callconv(.c) void {
            out.* = a.carry();
        }
        fn mul_loose(out: *Fe, a: *const Loose, b: *const Loose) callconv(.c) void {
            out.* = a.mul(b.*);
        }
        fn square_loose(out: *Fe, a: *const Loose) callconv(.c) void {
            out.* = a.sq();
        }
    };
}
