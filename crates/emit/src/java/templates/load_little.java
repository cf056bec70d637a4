    /**
     * Reads a little-endian integer.
     *
     * @param bytes an array
     * @param offset the index of the first byte
     * @param count the number of bytes
     * @return the integer
     */
    private static @word@ loadLittle(byte[] bytes, int offset, int count) {
        @word@ value = 0;
        for (int i = count - 1; i >= 0; i--) {
            value = (value << 8) | (bytes[offset + i] & 0xff);
        }
        return value;
    }
