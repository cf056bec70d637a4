const std = @import("std");
const builtin = @import("builtin");

const Endian = std.lang.Endian;
const NonCanonicalError = std.crypto.errors.NonCanonicalError;

const Word = u@bits@;
const DoubleWord = @TypeOf(std.math.mulWide(Word, 0, 0));
