package dev.verba.disni;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** What DiSNI's {@code DiSNILogger} is here. A program that brings no SLF4J binding gets no warning about that. */
public class Logging {
    protected Logging() {}

    public static Logger getLogger() {
        boolean bound = LoggerFactory.class.getResource("/org/slf4j/impl/StaticLoggerBinder.class") != null
                || LoggerFactory.class.getResource("/META-INF/services/org.slf4j.spi.SLF4JServiceProvider") != null
                || System.getProperty("slf4j.provider") != null;
        return bound ? LoggerFactory.getLogger("com.ibm.disni") : NOPLogger.NOP_LOGGER;
    }
}
