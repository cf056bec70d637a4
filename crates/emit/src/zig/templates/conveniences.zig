
    /// Decodes an integer that must be below p. Whether it is becomes public.
    ///
    /// Label: tested. It calls `fromBytesReduced`.
    pub fn fromBytes(in: [encoded_length]u8, endian: Endian) NonCanonicalError!Fe {
        const out, const is_canonical = fromBytesReduced(in, endian);
        return if (is_canonical) out else error.NonCanonical;
    }

    /// Replaces fe with a if cond is 1, and keeps it if cond is 0. cond is secret.
    ///
    /// Label: tested. It calls `select`.
    pub fn cMov(fe: *Fe, a: Fe, cond: u1) void {
        const out = select(cond, a, fe.*);
        fe.* = out;
    }
