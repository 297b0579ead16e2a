package dev.verba.transport.rdma.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has gcc check the binding's layouts and constants against the installed headers. */
class HeadersTest {
    /** The library allocates these, so the binding needs only their first members. */
    private static final Set<String> PREFIXES =
            Set.of("ibv_context", "ibv_qp", "ibv_cq", "rdma_cm_id", "rdma_cm_event");

    private static final String SAME = "_Static_assert((%s) == %d, \"%1$s is not %2$d\");";

    @TempDir
    Path folder;

    @Test
    void structsAreLaidOutAsInC() throws Exception {
        List<String> claims = new ArrayList<>();
        for (Field field : fieldsOf(Structs.class, CmStructs.class)) {
            StructLayout layout = (StructLayout) field.get(null);
            String name = layout.name().orElseThrow();
            if (!PREFIXES.contains(name)) {
                claims.add(SAME.formatted("sizeof(struct " + name + ")", layout.byteSize()));
            }
            long offset = 0;
            for (MemoryLayout member : layout.memberLayouts()) {
                if (member.name().isPresent()) {
                    String path = member.name().get();
                    claims.add(SAME.formatted("offsetof(struct %s, %s)".formatted(name, path), offset));
                    claims.add(
                            SAME.formatted("sizeof(((struct %s *) 0)->%s)".formatted(name, path), member.byteSize()));
                }
                offset += member.byteSize();
            }
        }
        assertTrue(claims.size() > 200, "the layouts were found");
        assertEquals("", complaints(claims));
    }

    @Test
    void constantsHaveTheirValuesInC() throws Exception {
        List<String> claims = new ArrayList<>();
        for (Field field : fieldsOf(Ibv.class, Cma.class)) {
            claims.add(SAME.formatted(field.getName(), field.getInt(null)));
        }
        assertTrue(claims.size() > 40, "the constants were found");
        assertEquals("", complaints(claims));
    }

    @Test
    void aWrongClaimIsNoticed() throws Exception {
        assertTrue(complaints(List.of(SAME.formatted("IBV_WR_SEND", 77))).contains("IBV_WR_SEND is not 77"));
    }

    private static List<Field> fieldsOf(Class<?>... types) {
        return Stream.of(types)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .toList();
    }

    private String complaints(List<String> claims) throws Exception {
        String includes = Stream.of("stddef", "errno", "fcntl", "poll", "infiniband/verbs", "rdma/rdma_cma")
                .map("#include <%s.h>\n"::formatted)
                .collect(Collectors.joining());
        Path source = Files.writeString(folder.resolve("claims.c"), includes + String.join("\n", claims) + "\n");
        Process gcc = new ProcessBuilder("gcc", "-fsyntax-only", source.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(gcc.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return gcc.waitFor() == 0 ? "" : "gcc failed:\n" + output;
    }
}
