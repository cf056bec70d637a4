
    /**
@is_odd@
     * @param a an operand
     * @return 1 or 0
     */
    public static int isOdd(Element a) {
        return isOddRoutine(a.limb);
    }

    /**
@square_n@
     * @param out receives the result
     * @param a an operand
     * @param count the number of squarings
     * @throws IllegalArgumentException if count is negative; nothing is written
     */
    public static void squareN(Element out, Element a, int count) {
        if (count < 0) {
            throw new IllegalArgumentException("expected a count of 0 or more, not " + count);
        }
        squareNRoutine(out.limb, a.limb, count);
    }

    /**
@pow@
     * @param out receives the result
     * @param a an operand
     * @param exponent an array of length {@link #BYTES}
     * @throws IllegalArgumentException if the array has another length; nothing is written
     */
    public static void pow(Element out, Element a, byte[] exponent) {
        requireLength(exponent, BYTES);
        powRoutine(out.limb, a.limb, exponent);
    }

    /**
@invert@
     * @param out receives the result
     * @param a an operand
     */
    public static void invert(Element out, Element a) {
        invertRoutine(out.limb, a.limb);
    }

    /**
@batch_invert@
     * <p>This method allocates scratch, and count is the length of the array. It works on copies of the
     * elements, so an object that is in the array several times is inverted once.
     *
     * @param elements the operands, which receive the results
     * @throws NullPointerException if an entry is null; nothing is written
     */
    public static void batchInvert(Element[] elements) {
        int count = elements.length;
        @word@[][] copies = new @word@[count][];
        for (int i = 0; i < count; i++) {
            copies[i] = elements[i].limb.clone();
        }
        batchInvertRoutine(copies, new @word@[count][@limbs@], count);
        for (int i = 0; i < count; i++) {
            System.arraycopy(copies[i], 0, elements[i].limb, 0, @limbs@);
        }
    }

    /**
@is_square@
     * @param a an operand
     * @return 1 or 0
     */
    public static int isSquare(Element a) {
        return isSquareRoutine(a.limb);
    }

    /**
@legendre@
     * @param a an operand
     * @return 1, 0 or -1
     */
    public static int legendre(Element a) {
        return legendreRoutine(a.limb);
    }

    /**
@kronecker@
     * @param a an array of length {@link #BYTES}
     * @param b an array of length {@link #BYTES}
     * @return 1, 0 or -1
     * @throws IllegalArgumentException if an array has another length
     */
    public static int kronecker(byte[] a, byte[] b) {
        requireLength(a, BYTES);
        requireLength(b, BYTES);
        return kroneckerRoutine(a, b);
    }

    /**
@sqrt@
     * @param out receives the result
     * @param a an operand
     * @return 1 or 0
     */
    public static int sqrt(Element out, Element a) {
        return sqrtRoutine(out.limb, a.limb);
    }

    /**
@sqrt_ratio@
     * @param out receives the result
     * @param u the numerator
     * @param v the denominator
     * @param z an element that is not a square
     * @return 1 or 0
     */
    public static int sqrtRatio(Element out, Element u, Element v, Element z) {
        return sqrtRatioRoutine(out.limb, u.limb, v.limb, z.limb);
    }
