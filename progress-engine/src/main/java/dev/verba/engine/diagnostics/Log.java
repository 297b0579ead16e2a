package dev.verba.engine.diagnostics;

import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Logger;

/** Where the library's messages go: to {@link System.Logger} if the host has set logging up, and else to standard error. */
public final class Log {
    private static final String NAME = "dev.verba";

    private Log() {}

    /** It asks each time: messages are rare, a host may set logging up late, and most jobs then never load it. */
    public static void show(String line) {
        if (isSetUp()) {
            System.getLogger(NAME).log(System.Logger.Level.WARNING, line);
        } else {
            System.err.println(line);
        }
    }

    private static boolean isSetUp() {
        return switch (System.LoggerFinder.getLoggerFinder()
                .getClass()
                .getModule()
                .getName()) {
            case "java.base" -> false;
            case "java.logging" -> JdkLogging.isSetUp();
            case null, default -> true;
        };
    }

    /** Apart, since a run-time image may lack the module. */
    private static final class JdkLogging {
        static boolean isSetUp() {
            for (Logger logger = Logger.getLogger(NAME); logger.getParent() != null; logger = logger.getParent()) {
                if (logger.getHandlers().length > 0 || logger.getLevel() != null) {
                    return true;
                }
            }
            Handler[] handlers = Logger.getLogger("").getHandlers();
            return System.getProperty("java.util.logging.config.file") != null
                    || (handlers.length > 0 && (handlers.length > 1 || handlers[0].getClass() != ConsoleHandler.class));
        }
    }
}
