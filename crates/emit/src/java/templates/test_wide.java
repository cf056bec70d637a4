
    /**
     * Tests a wide product and a small multiple.
     *
     * @param row a row of {@link #ARITHMETIC}
     */
    private static void testProducts(String[] row) {
        @Class@.Element a = element(row[0]);
        @Class@.Element out = new @Class@.Element();
        @Class@.Wide product = new @Class@.Wide();
        @Class@.mulWide(product, a, element(row[1]));
        @Class@.reduceWide(out, product);
        expect("mulWide", out, row[4]);
        // (2^32 - 1) * a - 2^32 * a = -a.
        @Class@.mulSmall(out, a, 0xffffffff);
        for (int i = 0; i < 32; i++) {
            @Class@.add(a, a, a);
        }
        @Class@.sub(out, out, a);
        expect("mulSmall", out, row[5]);
    }
