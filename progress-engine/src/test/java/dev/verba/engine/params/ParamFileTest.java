package dev.verba.engine.params;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
                "#btl = shm\nbtl\u00A0= 'self,tcp'\nbtl = self,tcp"
            })
    void readsAFileHoweverItWasSaved(String text) {
        assertEquals(Map.of("btl", new Setting("self,tcp", "f, line 2")), ParamFile.parse(text, "f"));
    }

    @Test
    void valuesKeepWhatOnlyLooksLikeSyntax() {
        Map<String, Setting> settings = ParamFile.parse("a = x#y=z\nb = \"p # q\"\nc =\nd = 'x' 'y'", "f");
        assertEquals("x#y=z", settings.get("a").text());
        assertEquals("p # q", settings.get("b").text());
        assertEquals("", settings.get("c").text());
        assertEquals("'x' 'y'", settings.get("d").text());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\nbtl tcp", "\n= tcp", "\n--mca btl=tcp", "btl = shm\nBtl = tcp"})
    void aBadLineIsNamed(String text) {
        String message = assertThrows(ParamException.class, () -> ParamFile.parse(text, "f"))
                .getMessage();
        assertTrue(message.contains("f, line 2"), message);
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
