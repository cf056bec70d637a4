
    /** Tests powers, inverses, symbols and roots, by identities on the operands of {@link #ARITHMETIC}. */
    private static void testIdentities() {
        @Class@.Element[] batch = new @Class@.Element[ARITHMETIC.length + 1];
        for (int i = 0; i < ARITHMETIC.length; i++) {
            batch[i] = element(ARITHMETIC[i][0]);
        }
        // One object is there twice.
        batch[ARITHMETIC.length] = batch[ARITHMETIC.length - 1];
        @Class@.batchInvert(batch);
        @Class@.batchInvert(new @Class@.Element[0]);
        @Class@.Element z = nonSquare();
        for (int i = 0; i < ARITHMETIC.length; i++) {
            testPowers(ARITHMETIC[i]);
            testInverse(ARITHMETIC[i][0], batch[i]);
            testSymbols(ARITHMETIC[i][0]);
            testRoots(ARITHMETIC[i], z);
        }
    }

    /**
     * Tests repeated squaring and small powers.
     *
     * @param row a row of {@link #ARITHMETIC}
     */
    private static void testPowers(String[] row) {
        @Class@.Element a = element(row[0]);
        @Class@.Element out = new @Class@.Element();
        @Class@.squareN(out, a, 0);
        expect("squareN by 0", out, row[0]);
        @Class@.squareN(out, a, 1);
        expect("squareN by 1", out, row[6]);
        @Class@.pow(out, a, bytes(small(0)));
        expect("pow by 0", out, small(1));
        @Class@.squareN(out, a, 3);
        @Class@.pow(a, a, bytes(small(8)));
        expect("pow by 8", a, encode(out));
    }

    /**
     * Tests that an element times its inverse is 1.
     *
     * @param operand an operand
     * @param fromBatch what batchInvert made of it
     */
    private static void testInverse(String operand, @Class@.Element fromBatch) {
        @Class@.Element out = element(operand);
        @Class@.invert(out, out);
        expect("batchInvert", fromBatch, encode(out));
        if (operand.equals(small(0))) {
            expect("invert", out, operand);
        } else {
            @Class@.mul(out, out, element(operand));
            expect("a * invert(a)", out, small(1));
        }
    }

    /**
     * Tests the symbols by Euler's criterion, and the parity.
     *
     * @param operand an operand
     */
    private static void testSymbols(String operand) {
        @Class@.Element a = element(operand);
        @Class@.Element out = element(small(1));
        // As integers, p is p - 1 with its lowest bit set. As elements, (p - 1) / 2 is half of -1.
        @Class@.neg(out, out);
        byte[] p = bytes(encode(out));
        p[0] |= 1;
        @Class@.half(out, out);
        @Class@.pow(out, a, bytes(encode(out)));
        int symbol = operand.equals(small(0)) ? 0 : encode(out).equals(small(1)) ? 1 : -1;
        check(@Class@.legendre(a) == symbol, "legendre of " + operand);
        check(@Class@.kronecker(bytes(operand), p) == symbol, "kronecker of " + operand + " and p");
        check(@Class@.isSquare(a) == (symbol >= 0 ? 1 : 0), "isSquare of " + operand);
        check(@Class@.isOdd(a) == (bytes(operand)[0] & 1), "isOdd of " + operand);
    }

    /**
     * Tests the roots of a * a, of z * a * a and of a / b.
     *
     * @param row a row of {@link #ARITHMETIC}
     * @param z an element that is not a square
     */
    private static void testRoots(String[] row, @Class@.Element z) {
        @Class@.Element a = element(row[0]);
        @Class@.Element b = element(row[1]);
        @Class@.Element out = element(row[6]);
        check(@Class@.sqrt(out, out) == 1, "the answer of sqrt for " + row[6]);
        expect("sqrt", out, (bytes(row[0])[0] & 1) == 0 ? row[0] : row[5]);
        @Class@.mul(out, z, element(row[6]));
        check(@Class@.sqrt(out, out) == @Class@.isZero(a), "the answer of sqrt for z * " + row[6]);
        expect("sqrt of a non-square", out, small(0));

        int wasSquare = @Class@.sqrtRatio(out, a, b, z);
        check(wasSquare == @Class@.isSquare(element(row[4])), "sqrtRatio of " + row[0] + " and " + row[1]);
        if (@Class@.isZero(b) == 1) {
            expect("sqrtRatio", out, small(0));
        } else {
            @Class@.square(out, out);
            @Class@.mul(out, out, b);
            @Class@.mul(a, a, z);
            expect("b * sqrtRatio(a, b)^2", out, wasSquare == 1 ? row[0] : encode(a));
        }
    }

    /**
     * Searches among -1, -2 and so on.
     *
     * @return an element that is not a square
     */
    private static @Class@.Element nonSquare() {
        @Class@.Element z = new @Class@.Element();
        for (int i = 0; i < 10000; i++) {
            @Class@.sub(z, z, element(small(1)));
            if (@Class@.isSquare(z) == 0) {
                return z;
            }
        }
        throw new AssertionError("wrong: every element seems to be a square");
    }

    /**
     * Encodes a small integer.
     *
     * @param digit an integer from 0 to 9
     * @return digits, two for each byte
     */
    private static String small(int digit) {
        return "0" + digit + "00".repeat(@Class@.BYTES - 1);
    }
