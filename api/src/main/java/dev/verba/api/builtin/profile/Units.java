package dev.verba.api.builtin.profile;

import java.util.Locale;

/** Numbers as people read them, in any locale alike. */
final class Units {
    private static final String[] TIMES = {"ns", "us", "ms", "s"};
    private static final String[] SIZES = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Units() {}

    static String time(long nanos) {
        return scaled(nanos, 1000, TIMES);
    }

    static String bytes(long bytes) {
        return scaled(bytes, 1024, SIZES);
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    private static String scaled(long value, int step, String[] units) {
        double scaled = (double) value;
        int unit = 0;
        for (; scaled >= step && unit < units.length - 1; unit++) {
            scaled /= step;
        }
        String format = scaled >= 100 || scaled == Math.rint(scaled) ? "%.0f %s" : scaled >= 10 ? "%.1f %s" : "%.2f %s";
        return String.format(Locale.ROOT, format, scaled, units[unit]);
    }
}
