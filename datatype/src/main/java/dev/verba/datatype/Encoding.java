package dev.verba.datatype;

/** How one value changes between memory and external32, which is big-endian and sometimes narrower. */
enum Encoding {
    BITS_8(1, 1),
    BITS_16(2, 2),
    BITS_32(4, 4),
    BITS_64(8, 8),
    BITS_128(16, 16),
    TRUTH_8(1, 1),
    TRUTH_16(2, 2),
    TRUTH_32(4, 4),
    TRUTH_64(8, 8),
    TRUTH_128(16, 16),
    SIGNED_64_AS_32(8, 4),
    UNSIGNED_64_AS_32(8, 4),
    UNSIGNED_32_AS_16(4, 2);

    final int nativeBytes;
    final int externalBytes;

    Encoding(int nativeBytes, int externalBytes) {
        this.nativeBytes = nativeBytes;
        this.externalBytes = externalBytes;
    }
}
