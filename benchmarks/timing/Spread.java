package timing;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** The median of some figures, and their range. */
public record Spread(double median, double least, double most) {
    public static Spread of(double... figures) {
        double[] sorted = Arrays.stream(figures).sorted().toArray();
        return new Spread(sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
    }

    /** For a round that times itself, because a {@link Stopwatch} would count what it must leave out. */
    public static Spread ofRounds(int warmUpRounds, int rounds, DoubleSupplier round) {
        double[] figures = new double[warmUpRounds + rounds];
        Arrays.setAll(figures, _ -> round.getAsDouble());
        return of(Arrays.copyOfRange(figures, warmUpRounds, figures.length));
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.2f (%.2f to %.2f)", median, least, most);
    }
}
