    private static void storeLittle(byte[] bytes, int offset, int count, @word@ value) {
        for (int i = 0; i < count; i++) {
            bytes[offset + i] = (byte) (value >>> (8 * i));
        }
    }
