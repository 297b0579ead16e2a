package dev.verba.engine.bootstrap.pmix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.OutputStream;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Has gcc check the binding against the installed {@code <pmix.h>}, from Debian's libpmix-dev. */
class PmixAbiTest {
    private static final String GCC = "gcc -fsyntax-only -I/usr/lib/$(gcc -dumpmachine)/pmix2/include -x c -";

    private final List<String> claims = new ArrayList<>();

    @Test
    void structsAndConstantsAreAsInC() throws Exception {
        for (Field field : PmixAbi.class.getDeclaredFields()) {
            switch (field.get(null)) {
                case GroupLayout struct -> {
                    String name = struct.name().orElseThrow();
                    claims.add("sizeof(%s) == %d".formatted(name, struct.byteSize()));
                    claimMembers(name, "", struct, 0);
                }
                case String key -> claims.add("!__builtin_strcmp(%s, \"%s\")".formatted(field.getName(), key));
                case Object number -> claims.add("(int) (%s) == %s".formatted(field.getName(), number));
            }
        }
        assertTrue(claims.contains("offsetof(pmix_value_t, data.bo.size) == 16"), claims::toString);
        assertEquals("", complaints());
    }

    @Test
    void aWrongClaimIsNoticed() throws Exception {
        claims.add("sizeof(pmix_proc_t) == 256");
        assertTrue(complaints().contains("static assertion failed"));
    }

    private void claimMembers(String struct, String prefix, GroupLayout group, long base) {
        for (MemoryLayout member : group.memberLayouts()) {
            member.name().ifPresent(name -> {
                long offset = base + group.byteOffset(MemoryLayout.PathElement.groupElement(name));
                claims.add("offsetof(%s, %s) == %d".formatted(struct, prefix + name, offset));
                claims.add("sizeof(((%s *) 0)->%s) == %d".formatted(struct, prefix + name, member.byteSize()));
                if (member instanceof GroupLayout inner) {
                    claimMembers(struct, prefix + name + ".", inner, offset);
                }
            });
        }
    }

    private String complaints() throws Exception {
        StringBuilder source = new StringBuilder("#include <stddef.h>\n#include <pmix.h>\n");
        claims.forEach(
                claim -> source.append("_Static_assert(%s, \"%s\");\n".formatted(claim, claim.replace('"', '\''))));
        Process gcc =
                new ProcessBuilder("sh", "-c", GCC).redirectErrorStream(true).start();
        try (OutputStream input = gcc.getOutputStream()) {
            input.write(source.toString().getBytes(UTF_8));
        }
        String output = new String(gcc.getInputStream().readAllBytes(), UTF_8);
        return gcc.waitFor() == 0 ? "" : "gcc failed:\n" + output;
    }
}
