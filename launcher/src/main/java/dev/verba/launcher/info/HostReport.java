package dev.verba.launcher.info;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.Setting;
import dev.verba.engine.transport.select.Availability;
import dev.verba.engine.transport.select.Transports;
import java.util.List;

/** What a rank started here and now would find. */
final class HostReport {
    private HostReport() {}

    static String of(Params params) {
        StringBuilder text = new StringBuilder();
        text.append("Verba MPI %s on Java %s (%s)%n"
                .formatted(
                        HostReport.class.getPackage().getImplementationVersion(),
                        Runtime.version(),
                        System.getProperty("java.home")));
        text.append("\nTransports, best first\n");
        List<Availability> transports = Transports.probeAll(params);
        for (Availability transport : transports) {
            text.append("  %-5s %s%n".formatted(transport.name(), standing(transport)));
            transport.details().forEach(detail -> text.append(detail.indent(10)));
        }
        for (Availability transport : transports) {
            List<String> findings = Transports.diagnose(transport.name(), params);
            if (!findings.isEmpty()) {
                text.append("\nWhat this host has for ")
                        .append(transport.name())
                        .append('\n');
                findings.forEach(line -> text.append(line.indent(2)));
            }
        }
        text.append("\nParameters\n");
        for (Param<?> param : ParamCatalog.declared().values()) {
            Setting setting = params.setting(param);
            text.append("  %s = \"%s\" (from %s)%n".formatted(param.name(), setting.text(), setting.origin()));
            text.append((param.help() + "\nAllowed: " + param.allowed() + ".").indent(6));
        }
        return text.toString();
    }

    private static String standing(Availability transport) {
        return (transport.usable() ? "usable" : "not usable")
                + (transport.allowed() ? "" : "; left out by the parameter btl");
    }
}
