/// Returns x, but hides from the optimiser that it has only two values, which would invite a branch.
inline fn barrier(x: Word) Word {
    if (@inComptime()) return x;
    if (builtin.zig_backend == .stage2_llvm and @bitSizeOf(Word) <= @bitSizeOf(usize)) {
        return asm (""
            : [hidden] "=r" (-> Word),
            : [x] "0" (x),
        );
    }
    var hidden = x;
    return @as(*volatile Word, &hidden).*;
}

/// Returns a if mask is all ones, and b if it is 0.
fn choose(mask: Word, a: Word, b: Word) Word {
    return b ^ (mask & (a ^ b));
}

/// Returns the low word of a + b + carry_in, and the carry out.
fn addCarry(a: Word, b: Word, carry_in: Word) struct { Word, Word } {
    const partial, const first = @addWithOverflow(a, b);
    const sum, const second = @addWithOverflow(partial, carry_in);
    return .{ sum, first | second };
}

/// Returns the low word of a - b - borrow, and the borrow out.
fn subBorrow(a: Word, b: Word, borrow: Word) struct { Word, Word } {
    const partial, const first = @subWithOverflow(a, b);
    const difference, const second = @subWithOverflow(partial, borrow);
    return .{ difference, first | second };
}

/// Returns the low and high words of a * b + c + d.
fn mulAdd(a: Word, b: Word, c: Word, d: Word) struct { Word, Word } {
    const total = @as(DoubleWord, a) *% b +% c +% d;
    return .{ @truncate(total), @truncate(total >> @bitSizeOf(Word)) };
}
