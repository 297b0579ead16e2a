package dev.verba.tools.profile;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** The profile as one HTML page, which has no script and fetches nothing. */
final class HtmlReport {
    private static final int SITES = 25;

    private final JobProfile job;
    private final Markup out = new Markup();

    private HtmlReport(JobProfile job) {
        this.job = job;
    }

    static String of(JobProfile job) throws IOException {
        HtmlReport page = new HtmlReport(job);
        page.head();
        page.body();
        return page.out.toString();
    }

    private void head() throws IOException {
        out.add("""
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <title>MPI profile, {}</title><style>
                """, Units.count(job.size, "rank"));
        try (InputStream style = Objects.requireNonNull(HtmlReport.class.getResourceAsStream("page.css"))) {
            out.add(new String(style.readAllBytes(), StandardCharsets.UTF_8));
        }
        out.add("</style></head>\n");
    }

    private void body() {
        out.add("<body><h1>MPI profile</h1>\n");
        summary();
        section("Operations", "Calls and bytes are sums over all ranks. Times are per rank.");
        table(Table.ofOperations(job));
        section("Costliest call sites", "An operation's time is exact; its division among short calls is sampled.");
        table(Table.ofSites(job, SITES));
        out.add("<div class=\"pair\">");
        traffic(job.sent, "Sent by the program", "Point-to-point messages, puts and accumulates.");
        traffic(job.carried, "Carried by the links", "All messages, with those that make up collectives.");
        section("Message sizes", "How many were sent. A bar runs from its size up to twice that.");
        BarCharts.ofSizes(out, job);
        out.add("</section>");
        section("Time in MPI by rank", "The others often wait for the rank that waits least.");
        BarCharts.ofRanks(out, job);
        out.add("</section></div></body></html>\n");
    }

    private void summary() {
        long hosts = Arrays.stream(job.hosts).distinct().count();
        Totals all = new Totals();
        job.operations().forEach(operation -> all.add(operation.totals()));
        out.add("<div class=\"facts\">");
        fact(Units.count(job.size, "rank"), hosts == 1 ? "on " + job.hosts[0] : "on " + hosts + " hosts");
        fact(Units.time(job.elapsed.meanNanos()), "recorded per rank");
        fact(Units.percent(job.shareOfRun(job.inMpi)), "of that in MPI");
        fact(Units.count(all.calls), "calls");
        fact(Units.bytes(all.sentBytes), "sent");
        out.add("</div>\n");
    }

    private void fact(String value, String label) {
        out.add("<div><b>{}</b><span>{}</span></div>", value, label);
    }

    private void section(String title, String note) {
        out.add("<section><h2>{}</h2><p>{}</p>\n", title, note);
    }

    private void table(Table table) {
        out.add("<div class=\"scroll\"><table><thead><tr>");
        for (int column = 0; column < table.heads().size(); column++) {
            out.add(
                    "<th class=\"{}\">{}</th>",
                    column < table.names() ? "name" : "",
                    table.heads().get(column));
        }
        out.add("<th></th></tr></thead><tbody>\n");
        double widest = table.rows().stream().mapToDouble(Table.Row::share).reduce(Double.MIN_NORMAL, Math::max);
        for (Table.Row row : table.rows()) {
            out.add("<tr>");
            for (int column = 0; column < row.cells().size(); column++) {
                out.add(
                        "<td class=\"{}\">{}</td>",
                        column < table.names() ? "name" : "",
                        row.cells().get(column));
            }
            out.add("<td class=\"bar\"><i style=\"width:{}%\"></i></td></tr>\n", 100 * row.share() / widest);
        }
        out.add("</tbody></table></div></section>\n");
    }

    private void traffic(TrafficGrid grid, String title, String note) {
        section(title, note);
        new HeatMap(out, grid).draw();
        out.add("</section>\n");
    }
}
