package dev.verba.engine.params;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParamFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "\nbtl = self,tcp\n",
                "\r\nbtl=self,tcp\r\n",
                "\rbtl=self,tcp\r",
                "\uFEFF# it's a comment\n\tBTL\t=\tself,tcp  ",
                "  \nbtl = \"self,tcp\" # the user's choice",
                "#btl = shm\nbtl\u00A0= 'self,tcp'",
                "btl = shm\nBtl = self,tcp",
                "// btl = shm\n/* a */ /* b */ btl = self,tcp\n/*\nbtl = shm # */",
                "/* it's\n*/btl = self,tcp",
                "-mca btl shm\n--mca btl shm -mca BTL \"self,tcp\" # last"
            })
    void readsAFileHoweverItWasSaved(String text) {
        assertEquals(Map.of("btl", new Setting("self,tcp", "f, line 2")), ParamFile.parse(text, "f"));
    }

    @Test
    void valuesKeepWhatOnlyLooksLikeSyntax() {
        Map<String, Setting> settings = ParamFile.parse("a = x#y=z\nb = \"p # q\"\nc =\nd = 'x' 'y'", "f");
        assertEquals("//a /*/b", ParamFile.parse("e = //a /*/b", "f").get("e").text());
        assertEquals("x#y=z", settings.get("a").text());
        assertEquals("p # q", settings.get("b").text());
        assertEquals("", settings.get("c").text());
        assertEquals("'x' 'y'", settings.get("d").text());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\nbtl tcp", "\n= tcp", "\n--mca btl=tcp", "\n-x", "\n--mca btl tcp shm"})
    void aBadLineIsNamed(String text) {
        String message = assertThrows(ParamException.class, () -> ParamFile.parse(text, "f"))
                .getMessage();
        assertTrue(message.contains("f, line 2"), message);
    }

    @Test
    void aCommentThatNeverEndsIsRefused() {
        assertTrue(assertThrows(ParamException.class, () -> ParamFile.parse("\n/* a\nbtl = tcp", "f"))
                .getMessage()
                .contains("line 2 opens a comment"));
    }

    @Test
    void namedFilesBeatTheUsersAndLoseToVariables(@TempDir Path folder) throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve(".verba")).resolve("mca-params.conf"), "a=0\nb=0\ne=0");
        Path first = Files.writeString(folder.resolve("first"), "a = 1\nd = 1");
        Path second = Files.writeString(folder.resolve("second"), "a = 2\nb = 2\nc = 2");
        Path tune = Files.writeString(folder.resolve("tune"), "-x V=old -mca c 3\n-x V = \"n w\"");
        Params params = Params.load(
                Map.of(
                        "HOME",
                        folder.toString(),
                        "OMPI_MCA_mca_param_files",
                        first + ":" + second + ",/missing",
                        "OMPI_MCA_mca_base_envar_file_prefix",
                        tune.toString(),
                        "PRTE_MCA_d",
                        "4"),
                Map.of());
        assertEquals(
                List.of("1", "2", "3", "4", "0"),
                Stream.of("a", "b", "c", "d", "e").map(params.given()::get).toList());
        assertEquals(List.of("V=n w"), params.exports());
        assertThrows(
                ParamException.class,
                () -> Params.load(Map.of("OMPI_MCA_mca_base_envar_file_prefix", "/missing"), Map.of()));
    }

    @Test
    void otherEncodingsAreHarmlessInCommentsAndRefusedElsewhere(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("f"), "# café\nbtl = tcp", ISO_8859_1);
        assertEquals("tcp", ParamFile.read(file).get("btl").text());
        Files.writeString(file, "btl = tcp", UTF_16);
        assertTrue(assertThrows(ParamException.class, () -> ParamFile.read(file))
                .getMessage()
                .contains("UTF-8"));
    }

    @Test
    void aFolderOrAHugeFileIsRefused(@TempDir Path folder) throws IOException {
        assertThrows(ParamException.class, () -> ParamFile.read(folder));
        Path huge = Files.writeString(folder.resolve("f"), "#".repeat(2 << 20));
        assertTrue(assertThrows(ParamException.class, () -> ParamFile.read(huge))
                .getMessage()
                .contains("1 MiB"));
    }

    @Property(seed = "1")
    void aQuotedValueComesBackAsItIs(
            @ForAll @Chars({'a', ' ', '#', '=', '\'', '\\'}) @StringLength(max = 12) String value) {
        assertEquals(
                value,
                ParamFile.parse("p = \"" + value + "\" # note", "f").get("p").text());
    }
}
