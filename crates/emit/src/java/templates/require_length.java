    /**
     * Throws unless an array has the right length.
     *
     * @param bytes an array
     * @param length the length that it must have
     */
    private static void requireLength(byte[] bytes, int length) {
        if (bytes.length != length) {
            throw new IllegalArgumentException("expected " + length + " bytes, not " + bytes.length);
        }
    }
