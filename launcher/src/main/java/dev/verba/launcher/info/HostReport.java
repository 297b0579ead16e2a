package dev.verba.launcher.info;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.Setting;
import dev.verba.engine.transport.select.Availability;
import dev.verba.engine.transport.select.Transports;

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
        for (Availability transport : Transports.probeAll(params)) {
            text.append("  %-5s %s%n".formatted(transport.name(), standing(transport)));
            transport.details().forEach(detail -> text.append(detail.indent(10)));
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
