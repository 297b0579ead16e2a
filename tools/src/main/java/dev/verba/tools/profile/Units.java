package dev.verba.tools.profile;

/** Numbers as people read them, in any locale alike. Loading {@code String.format} would add to every profiled job. */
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
        return count < 1000 ? Long.toString(count) : count(count / 1000) + "," + digits(count % 1000, 3);
    }

    static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String percent(double share) {
        return decimal(100 * share, 1) + "%";
    }

    /** {@return a number that is not negative, with so many places after the point} */
    static String decimal(double value, int places) {
        long scale = (long) Math.pow(10, places);
        long scaled = Math.round(value * scale);
        return scaled / scale + (places == 0 ? "" : "." + digits(scaled % scale, places));
    }

    private static String digits(long value, int width) {
        String text = Long.toString(value);
        return "0".repeat(width - text.length()) + text;
    }

    private static String scaled(long value, int step, String[] units) {
        double scaled = (double) value;
        int unit = 0;
        for (; scaled >= step && unit < units.length - 1; unit++) {
            scaled /= step;
        }
        int places = scaled >= 100 || scaled == Math.rint(scaled) ? 0 : scaled >= 10 ? 1 : 2;
        return decimal(scaled, places) + " " + units[unit];
    }
}
