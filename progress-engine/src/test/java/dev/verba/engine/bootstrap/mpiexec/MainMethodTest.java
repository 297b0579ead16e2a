package dev.verba.engine.bootstrap.mpiexec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.verba.engine.bootstrap.BootstrapException;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each main method tells that it ran by throwing, which also shows that its exception arrives unwrapped. */
@SuppressWarnings({"unused", "IncorrectMainMethod", "DoNotCallSuggester"})
class MainMethodTest {
    static class Both {
        static void main() throws IOException {
            throw new IOException("without arguments");
        }

        void main(String[] args) throws IOException {
            throw new IOException("with " + args[0]);
        }
    }

    static class Inherits extends Both {}

    interface WithDefault {
        default void main() throws IOException {
            throw new IOException("default");
        }
    }

    static class Implements implements WithDefault {}

    static class Hidden {
        private static void main(String[] args) {}
    }

    static class NeedsArguments {
        NeedsArguments(int value) {}

        void main() {}
    }

    @ParameterizedTest
    @CsvSource({"Both, with x", "Inherits, with x", "Implements, default"})
    void choosesAsJavaDoes(String name, String expected) {
        MainMethod main = MainMethod.find(MainMethodTest.class.getName() + "$" + name);
        assertEquals(
                expected,
                assertThrows(IOException.class, () -> main.invoke(new String[] {"x"}))
                        .getMessage());
    }

    @ParameterizedTest
    @ValueSource(strings = {"Hidden", "NeedsArguments", "WithDefault", "Absent"})
    void refusesWhatJavaRefuses(String name) {
        assertThrows(BootstrapException.class, () -> MainMethod.find(MainMethodTest.class.getName() + "$" + name));
    }
}
