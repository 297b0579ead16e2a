package dev.verba.datatype;

import dev.verba.datatype.DatatypeException.Problem;

/** Fortran 90's numbers, chosen by decimal digits of precision and by decimal exponent range. */
public final class FortranTypes {
    /** Stands for a precision or a range that does not matter. */
    public static final int UNDEFINED = -32766;

    private static final int MAX_PRECISION = 33;
    private static final int MAX_REAL_RANGE = 4931;
    private static final int MAX_INTEGER_RANGE = 38;

    private FortranTypes() {}

    public static Type real(int precision, int range) {
        Primitive primitive = choose(precision, range, Primitive.REAL4, Primitive.REAL8, Primitive.REAL16);
        return Type.alias(new Tree.F90Real(precision, range), Type.of(primitive));
    }

    public static Type complex(int precision, int range) {
        Primitive primitive = choose(precision, range, Primitive.COMPLEX8, Primitive.COMPLEX16, Primitive.COMPLEX32);
        return Type.alias(new Tree.F90Complex(precision, range), Type.of(primitive));
    }

    public static Type integer(int range) {
        require("range", range, MAX_INTEGER_RANGE);
        Primitive primitive;
        if (range > 18) {
            primitive = Primitive.INTEGER16;
        } else if (range > 9) {
            primitive = Primitive.INTEGER8;
        } else if (range > 4) {
            primitive = Primitive.INTEGER4;
        } else {
            primitive = range > 2 ? Primitive.INTEGER2 : Primitive.INTEGER1;
        }
        return Type.alias(new Tree.F90Integer(range), Type.of(primitive));
    }

    private static Primitive choose(int precision, int range, Primitive single, Primitive twice, Primitive quadruple) {
        if (precision == UNDEFINED && range == UNDEFINED) {
            throw new DatatypeException(
                    Problem.ARGUMENT, "The precision and the range are both MPI.UNDEFINED. Give at least one.");
        }
        require("precision", precision == UNDEFINED ? 0 : precision, MAX_PRECISION);
        require("range", range == UNDEFINED ? 0 : range, MAX_REAL_RANGE);
        if (precision > 15 || range > 307) {
            return quadruple;
        }
        return precision > 6 || range > 37 ? twice : single;
    }

    private static void require(String name, int value, int most) {
        if (value < 0 || value > most) {
            throw new DatatypeException(
                    Problem.ARGUMENT, "No type has a " + name + " of " + value + ". Use 0 to " + most + ".");
        }
    }
}
