package dev.verba.tools.profile;

import java.util.SortedSet;
import java.util.TreeSet;

/** Draws traffic from rank to rank: the transport as a colour, and the bytes as its depth. */
final class HeatMap {
    private static final double MARGIN = 40;
    private static final double SIDE = 480;
    private static final int MOST_LABELS = 16;
    private static final int MOST_WITH_NUMBERS = 8;

    /** Even an empty message must show. */
    private static final double FAINTEST = 0.14;

    /** Beyond this depth, writing is white. */
    private static final double DARK = 0.6;

    private final Markup out;
    private final TrafficGrid grid;
    private final double cell;
    private final long mostBytes;
    private final SortedSet<String> transports = new TreeSet<>();

    HeatMap(Markup out, TrafficGrid grid) {
        this.out = out;
        this.grid = grid;
        this.cell = SIDE / grid.side;
        this.mostBytes = grid.mostBytes();
    }

    void draw() {
        out.add(
                "<svg class=\"map\" role=\"img\" aria-label=\"Bytes from rank to rank\" viewBox=\"0 0 {} {}\">",
                MARGIN + SIDE + 8,
                MARGIN + SIDE + 2);
        out.add("<rect class=\"ground\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>\n", MARGIN, MARGIN, SIDE, SIDE);
        axes();
        for (int row = 0; row < grid.side; row++) {
            for (int column = 0; column < grid.side; column++) {
                RankProfile.Link link = grid.at(row, column);
                if (link != null) {
                    cell(row, column, link);
                }
            }
        }
        out.add("</svg>\n");
        legend();
    }

    private void axes() {
        double middle = MARGIN + SIDE / 2;
        out.add("<text x=\"{}\" y=\"11\">to rank</text>", middle);
        out.add("<text transform=\"translate(11 {}) rotate(-90)\">from rank</text>\n", middle);
        for (int index = 0; index < grid.side; index += Math.ceilDiv(grid.side, MOST_LABELS)) {
            int rank = index * grid.ranksPerCell;
            out.add("<text x=\"{}\" y=\"{}\">{}</text>", centre(index), MARGIN - 7, rank);
            out.add("<text class=\"end\" x=\"{}\" y=\"{}\">{}</text>\n", MARGIN - 5, centre(index) + 4, rank);
        }
    }

    private double centre(int index) {
        return MARGIN + (index + 0.5) * cell;
    }

    private void cell(int row, int column, RankProfile.Link link) {
        // A window in shared memory needs no link.
        String transport = link.transport().isEmpty() ? "window" : link.transport();
        double depth = FAINTEST + (1 - FAINTEST) * Math.sqrt((double) link.bytes() / Math.max(1, mostBytes));
        double gap = Math.min(1, cell / 16);
        transports.add(transport);
        out.add(
                "<rect class=\"link {}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill-opacity=\"{}\">",
                transport,
                MARGIN + column * cell + gap,
                MARGIN + row * cell + gap,
                cell - 2 * gap,
                cell - 2 * gap,
                depth);
        out.add(
                "<title>{} to {}: {} in {} ({})</title></rect>\n",
                grid.ranksOf(row),
                grid.ranksOf(column),
                Units.bytes(link.bytes()),
                Units.count(link.messages(), "message"),
                transport);
        if (grid.side <= MOST_WITH_NUMBERS) {
            String ink = depth > DARK ? "light" : "dark";
            String label = "<text class=\"{}\" x=\"{}\" y=\"{}\">{}</text>";
            out.add(label, ink, centre(column), centre(row) - 2, Units.bytes(link.bytes()));
            out.add(label, ink, centre(column), centre(row) + 13, transport);
        }
    }

    private void legend() {
        out.add("<div class=\"legend\">");
        for (String transport : transports) {
            out.add("<span><i class=\"ramp {}\"></i>{}</span>", transport, transport);
        }
        out.add(
                "<span>{}</span></div>\n",
                transports.isEmpty() ? "None." : "From 0 to " + Units.bytes(mostBytes) + ". Point at a cell for more.");
    }
}
