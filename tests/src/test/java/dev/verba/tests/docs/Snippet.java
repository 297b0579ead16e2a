package dev.verba.tests.docs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Java block of the manual. One with a {@code main} method is a whole program, and one with {@code @MpiTest} a test
 * class. Any other is a fragment: statements
 * that run between {@code Init} and {@code Finalize}, with {@code world}, {@code rank}, {@code size} and the imports
 * below. Either must succeed on four ranks.
 *
 * @param origin the page and line
 */
record Snippet(String origin, String code) {
    private static final Pattern CLASS = Pattern.compile("^(?:(?:public|final) )*class (\\w+)", Pattern.MULTILINE);
    private static final Pattern NEEDS_A_PROCESS =
            Pattern.compile("spawn|System\\.exit|\\bFile\\b|\\bstatic [^(]*[=;]");

    boolean isProgram() {
        return code.contains("void main(");
    }

    boolean isTestClass() {
        return code.contains("@MpiTest");
    }

    /** {@return whether its ranks can be threads of the tests' JVM} The README's program runs as a newcomer runs it. */
    boolean suitsThreads() {
        return !origin.startsWith("README") && !NEEDS_A_PROCESS.matcher(code).find();
    }

    private boolean isWholeFile() {
        return isProgram() || isTestClass();
    }

    /** {@return the class that it becomes} A declared class gets a package, so that two pages can use one name. */
    String className() {
        Matcher declared = CLASS.matcher(code);
        return isWholeFile() && declared.find() ? id() + "." + declared.group(1) : id();
    }

    /** {@return it as a source file} No line is added, so the compiler's line numbers are the block's. */
    String source() {
        if (!isWholeFile()) {
            return "import mpi.*; import java.lang.foreign.*; import java.nio.*; import java.util.*; public class "
                    + id() + " { public static void run(Intracomm world, int rank, int size) throws Exception { " + code
                    + "}}";
        }
        return className().equals(id()) ? code : "package " + id() + "; " + code;
    }

    private String id() {
        return "In_" + origin.replaceAll("\\W", "_");
    }
}
