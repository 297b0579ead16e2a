package mpi;

import dev.verba.datatype.Primitive;
import dev.verba.datatype.Tree;
import dev.verba.datatype.Type;
import dev.verba.engine.error.Mistake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one rank keeps about predefined types, whose constants all ranks of a JVM share. Thread-safe. */
final class PredefinedTypes {
    /** Bounded, since only so many precisions and ranges exist. */
    private final Map<Tree, Datatype> fortran = new HashMap<>();

    private final Map<Type, String> names = new HashMap<>();

    /** {@return this rank's one handle for a Fortran 90 type with those arguments} */
    synchronized Datatype fortran(Type type) {
        return fortran.computeIfAbsent(type.tree(), _ -> Datatype.committed(type, true));
    }

    synchronized void rename(Type type, String name) {
        names.put(type, name);
    }

    synchronized String name(Type type) {
        String initial = type.tree() instanceof Tree.Predefined(Primitive primitive) ? "MPI_" + nameInC(primitive) : "";
        return names.getOrDefault(type, initial);
    }

    private static String nameInC(Primitive primitive) {
        return switch (primitive) {
            case CHAR -> "UINT16_T";
            case SHORT -> "INT16_T";
            case BOOLEAN -> "UINT8_T";
            case INT -> "INT32_T";
            case LONG -> "INT64_T";
            case INT2 -> "2INT";
            case FLOAT_COMPLEX, DOUBLE_COMPLEX -> "C_" + primitive;
            case C_CHAR, C_SHORT, C_INT, C_LONG -> primitive.name().substring("C_".length());
            default -> primitive.name();
        };
    }

    static Datatype pairOf(Type value, Type index) {
        if (!(value.tree() instanceof Tree.Predefined(Primitive first))
                || !(index.tree() instanceof Tree.Predefined(Primitive second))
                || (second != Primitive.INT && second != Primitive.C_INT)) {
            return MPI.DATATYPE_NULL;
        }
        return switch (first) {
            case SHORT, C_SHORT -> MPI.SHORT_INT;
            case INT, C_INT -> MPI.INT2;
            case LONG, C_LONG -> MPI.LONG_INT;
            case FLOAT -> MPI.FLOAT_INT;
            case DOUBLE -> MPI.DOUBLE_INT;
            default -> MPI.DATATYPE_NULL;
        };
    }

    static Datatype matchSize(int typeclass, int bytes) {
        List<Datatype> family = switch (typeclass) {
            case MPI.TYPECLASS_INTEGER ->
                List.of(MPI.INTEGER1, MPI.INTEGER2, MPI.INTEGER4, MPI.INTEGER8, MPI.INTEGER16);
            case MPI.TYPECLASS_REAL -> List.of(MPI.REAL2, MPI.REAL4, MPI.REAL8, MPI.REAL16);
            case MPI.TYPECLASS_COMPLEX -> List.of(MPI.COMPLEX4, MPI.COMPLEX8, MPI.COMPLEX16, MPI.COMPLEX32);
            default ->
                throw new Mistake(
                        MPI.ERR_ARG,
                        "The type class is " + typeclass
                                + ". Use MPI.TYPECLASS_INTEGER, MPI.TYPECLASS_REAL or MPI.TYPECLASS_COMPLEX.");
        };
        for (Datatype type : family) {
            if (Datatype.typeOf(type).size() == bytes) {
                return type;
            }
        }
        throw new Mistake(MPI.ERR_ARG, "No type of that class has " + bytes + " bytes. There are " + family + ".");
    }
}
