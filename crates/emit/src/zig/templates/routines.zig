
@is_odd@
    pub fn isOdd(a: Fe) bool {
        return isOddRoutine(&a.limbs) != 0;
    }

@square_n@
    pub fn sqn(a: Fe, count: usize) Fe {
        var out: Fe = undefined;
        squareNRoutine(&out.limbs, &a.limbs, count);
        return out;
    }

@pow@
    pub fn pow(a: Fe, exponent: [encoded_length]u8) Fe {
        var out: Fe = undefined;
        powRoutine(&out.limbs, &a.limbs, &exponent);
        return out;
    }

@invert@
    pub fn invert(a: Fe) Fe {
        var out: Fe = undefined;
        invertRoutine(&out.limbs, &a.limbs);
        return out;
    }

@batch_invert@
    ///
    /// count is `elements.len`, and only that much of scratch is used. After an error nothing has been written.
    pub fn batchInvert(elements: []Fe, scratch: []Fe) error{ ScratchTooShort, ScratchOverlaps }!void {
        if (scratch.len < elements.len) return error.ScratchTooShort;
        const first = @intFromPtr(elements.ptr);
        const second = @intFromPtr(scratch.ptr);
        if (@max(first, second) - @min(first, second) < elements.len * @sizeOf(Fe)) return error.ScratchOverlaps;
        batchInvertRoutine(elements, scratch[0..elements.len], elements.len);
    }

@is_square@
    pub fn isSquare(a: Fe) bool {
        return isSquareRoutine(&a.limbs) != 0;
    }

@legendre@
    pub fn legendre(a: Fe) i8 {
        return @bitCast(@as(u8, @truncate(legendreRoutine(&a.limbs))));
    }

@kronecker@
    pub fn kronecker(a: [encoded_length]u8, b: [encoded_length]u8) i8 {
        return @bitCast(@as(u8, @truncate(kroneckerRoutine(&a, &b))));
    }

@sqrt@
    pub fn sqrtOrZero(a: Fe) struct { Fe, bool } {
        var out: Fe = undefined;
        const answer = sqrtRoutine(&out.limbs, &a.limbs);
        return .{ out, answer != 0 };
    }

    /// Returns the even square root of a, which must be a square. Whether it is becomes public.
    ///
    /// Label: tested. It calls `sqrtOrZero`.
    pub fn sqrt(a: Fe) std.crypto.errors.NotSquareError!Fe {
        const out, const is_square = sqrtOrZero(a);
        return if (is_square) out else error.NotSquare;
    }

@sqrt_ratio@
    pub fn sqrtRatio(u: Fe, v: Fe, z: Fe) struct { Fe, bool } {
        var out: Fe = undefined;
        const answer = sqrtRatioRoutine(&out.limbs, &u.limbs, &v.limbs, &z.limbs);
        return .{ out, answer != 0 };
    }
