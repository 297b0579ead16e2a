package dev.verba.tools.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/** Draws the page's bar charts. */
final class BarCharts {
    private static final double LEFT = 62;
    private static final double TOP = 12;
    private static final double WIDTH = 452;
    private static final double HEIGHT = 190;
    private static final int MOST_LABELS = 8;
    private static final int LEAST_SIZE_CLASSES = 8;
    private static final int MOST_RANK_BARS = 256;

    /** Two values, one on top of the other. */
    private record Bar(String label, double lower, double upper, String tip) {}

    private BarCharts() {}

    static void ofSizes(Markup out, JobProfile job) {
        int[] used = IntStream.range(0, RankProfile.SIZE_CLASSES)
                .filter(size -> job.messageSizes[size] + job.collectiveSizes[size] > 0)
                .toArray();
        int first = used.length == 0 ? 0 : used[0];
        int last = Math.max(used.length == 0 ? 0 : used[used.length - 1], first + LEAST_SIZE_CLASSES - 1);
        List<Bar> bars = new ArrayList<>();
        for (int size = first; size <= Math.min(last, Long.SIZE - 2); size++) {
            String least = Units.bytes((1L << size) / 2);
            long messages = job.messageSizes[size];
            long collectives = job.collectiveSizes[size];
            String tip = (size == 0 ? "empty" : least + " to under " + Units.bytes(1L << size)) + ": "
                    + Units.count(messages, "message") + ", " + Units.count(collectives, "collective call");
            bars.add(new Bar(least, (double) messages, (double) collectives, tip));
        }
        draw(out, bars, "second", count -> Units.count((long) count));
        legend(out, "point-to-point and one-sided", "second", "a rank's part in a collective");
    }

    static void ofRanks(Markup out, JobProfile job) {
        int perBar = Math.ceilDiv(job.size, MOST_RANK_BARS);
        List<Bar> bars = new ArrayList<>();
        for (int first = 0; first < job.size; first += perBar) {
            int count = Math.min(perBar, job.size - first);
            long inMpi = 0;
            long elapsed = 0;
            for (int rank = first; rank < first + count; rank++) {
                inMpi += job.mpiNanos[rank] / count;
                elapsed += job.elapsedNanos[rank] / count;
            }
            String who = count == 1
                    ? "rank " + first + " on " + job.hosts[first]
                    : "mean of ranks " + first + " to " + (first + count - 1);
            String tip = who + ": " + Units.time(inMpi) + " of " + Units.time(elapsed);
            bars.add(new Bar(Integer.toString(first), (double) inMpi, (double) Math.max(0, elapsed - inMpi), tip));
        }
        draw(out, bars, "rest", nanos -> Units.time((long) nanos));
        legend(out, "in MPI", "rest", "in the program");
    }

    private static void draw(Markup out, List<Bar> bars, String upperClass, DoubleFunction<String> unit) {
        double highest = bars.stream().mapToDouble(bar -> bar.lower + bar.upper).reduce(1, Math::max);
        double step = roundStep(highest / 4);
        double scale = HEIGHT / (Math.ceil(highest / step) * step);
        double bottom = TOP + HEIGHT;
        out.add("<svg role=\"img\" aria-label=\"Bar chart\" viewBox=\"0 0 {} {}\">", LEFT + WIDTH + 14, bottom + 22);
        for (int line = 0; line <= Math.ceil(highest / step); line++) {
            double y = bottom - line * step * scale;
            out.add("<path class=\"rule\" d=\"M{} {}h{}\"/>", LEFT, y, WIDTH);
            out.add(
                    "<text class=\"end\" x=\"{}\" y=\"{}\">{}</text>\n",
                    LEFT - 6,
                    y + 4,
                    line == 0 ? "0" : unit.apply(line * step));
        }
        double pitch = WIDTH / bars.size();
        String rect = "<rect class=\"{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>";
        for (int index = 0; index < bars.size(); index++) {
            Bar bar = bars.get(index);
            double x = LEFT + (index + 0.1) * pitch;
            double lower = heightOf(bar.lower, scale);
            double upper = heightOf(bar.upper, scale);
            out.add("<g><title>{}</title>", bar.tip);
            out.add(rect, "target", x, TOP, 0.8 * pitch, HEIGHT);
            out.add(rect, "first", x, bottom - lower, 0.8 * pitch, lower);
            out.add(rect, upperClass, x, bottom - lower - upper, 0.8 * pitch, upper)
                    .add("</g>");
            if (index % Math.ceilDiv(bars.size(), MOST_LABELS) == 0) {
                out.add("<text x=\"{}\" y=\"{}\">{}</text>\n", x + 0.4 * pitch, bottom + 16, bar.label);
            }
        }
        out.add("</svg>\n");
    }

    /** One large message among millions of small ones must still show. */
    private static double heightOf(double value, double scale) {
        return value == 0 ? 0 : Math.max(1.5, value * scale);
    }

    /** {@return the least of 1, 2, 5, 10, 20 and so on that is not below the value} */
    private static double roundStep(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(Math.max(1, value))));
        return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
    }

    private static void legend(Markup out, String lower, String upperClass, String upper) {
        out.add(
                "<div class=\"legend\"><span><i class=\"first\"></i>{}</span><span><i class=\"{}\"></i>{}</span></div>",
                lower,
                upperClass,
                upper);
    }
}
