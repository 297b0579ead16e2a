package mpi;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.file.External32Representation;
import dev.verba.engine.file.NativeRepresentation;
import dev.verba.engine.file.Representation;
import dev.verba.engine.file.UserRepresentation;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The data representations that one rank's views can name, in any letter case. Thread-safe. */
final class Datareps {
    private static final int MAX_REGISTERED = 4096;

    private final Map<String, Representation> registered = new HashMap<>();

    synchronized Representation named(@Nullable String name) {
        Representation found = name == null ? null : find(name);
        if (found == null) {
            throw new Mistake(
                    MPI.ERR_UNSUPPORTED_DATAREP,
                    "The data representation is \"" + name
                            + "\". Use \"native\", \"internal\", \"external32\" or a name"
                            + " that this rank has given to File.registerDatarep.");
        }
        return found;
    }

    private @Nullable Representation find(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        return switch (key) {
            case "native", "internal" -> new NativeRepresentation();
            case "external32" -> new External32Representation();
            default -> registered.get(key);
        };
    }

    synchronized void register(
            String name,
            @Nullable DatarepConversion read,
            @Nullable DatarepConversion write,
            ToIntFunction<Datatype> fileExtent) {
        Mistake.requireGiven(name, MPI.ERR_ARG, "datarep");
        Mistake.requireGiven(fileExtent, MPI.ERR_ARG, "fileExtent");
        if (name.isEmpty() || name.length() > MPI.MAX_DATAREP_STRING) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "The name has " + name.length() + " characters. Use 1 to " + MPI.MAX_DATAREP_STRING + ".");
        }
        if (find(name) != null) {
            throw new Mistake(
                    MPI.ERR_DUP_DATAREP, "There is already a data representation \"" + name + "\". Use another name.");
        }
        if (registered.size() == MAX_REGISTERED) {
            throw new Mistake(
                    MPI.ERR_NO_MEM,
                    MAX_REGISTERED + " data representations are registered, which is the limit. Register each once.");
        }
        registered.put(
                name.toLowerCase(Locale.ROOT),
                new UserRepresentation(
                        name, adapt(read), adapt(write), type -> fileExtent.applyAsInt(Datatype.predefined(type))));
    }

    private static UserRepresentation.@Nullable Conversion adapt(@Nullable DatarepConversion conversion) {
        return conversion == null
                ? null
                : (type, count, from, to) -> conversion.convert(Datatype.predefined(type), count, from, to);
    }
}
