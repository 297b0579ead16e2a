package dev.verba.engine.bootstrap;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;

/** A job's public name and its secret, both random and written in hexadecimal. */
public record JobIdentity(String id, String secretHex) {
    private static final int ID_BYTES = 8;
    private static final int SECRET_BYTES = 32;

    public static JobIdentity random() {
        // SecureRandom reads the same source, but loading the security providers slows every start.
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            HexFormat hex = HexFormat.of();
            return new JobIdentity(
                    hex.formatHex(random.readNBytes(ID_BYTES)), hex.formatHex(random.readNBytes(SECRET_BYTES)));
        } catch (IOException e) {
            throw new BootstrapException("Cannot make the job's secret: " + e.getMessage(), e);
        }
    }

    /** {@return whether these could have come from {@link #random}} The name becomes part of files' paths. */
    public static boolean isWellFormed(String id, String secretHex) {
        return id.length() == 2 * ID_BYTES
                && secretHex.length() == 2 * SECRET_BYTES
                && (id + secretHex).chars().allMatch(HexFormat::isHexDigit);
    }

    public byte[] secret() {
        return HexFormat.of().parseHex(secretHex);
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return id;
    }
}
