package mpi;

import dev.verba.datatype.Primitive;

/** The predefined datatypes. Use them through {@link MPI}, as in {@code MPI.INT}. */
public sealed interface DatatypeConstants permits MPI {
    /** No datatype. */
    Datatype DATATYPE_NULL = Datatype.nullType();

    /** A {@code byte}, which reductions take as unsigned where it is named. {@code Span.of(byte[])} is signed. */
    Datatype BYTE = Datatype.predefined(Primitive.BYTE);

    /** A {@code char}. */
    Datatype CHAR = Datatype.predefined(Primitive.CHAR);

    /** A {@code short}. */
    Datatype SHORT = Datatype.predefined(Primitive.SHORT);

    /** A {@code boolean}. */
    Datatype BOOLEAN = Datatype.predefined(Primitive.BOOLEAN);

    /** An {@code int}. */
    Datatype INT = Datatype.predefined(Primitive.INT);

    /** A {@code long}. */
    Datatype LONG = Datatype.predefined(Primitive.LONG);

    /** A {@code float}. */
    Datatype FLOAT = Datatype.predefined(Primitive.FLOAT);

    /** A {@code double}. */
    Datatype DOUBLE = Datatype.predefined(Primitive.DOUBLE);

    /** An IEEE binary16 number in a {@code short}, as {@link Float#floatToFloat16} makes it. */
    Datatype FLOAT16 = Datatype.predefined(Primitive.FLOAT16);

    /** A bfloat16 number in a {@code short}, as {@link mpi.datatype.BFloat16} makes it. */
    Datatype BFLOAT16 = Datatype.predefined(Primitive.BFLOAT16);

    /** A byte of packed data. */
    Datatype PACKED = Datatype.predefined(Primitive.PACKED);

    /** Two {@code float}s: the real part, then the imaginary. */
    Datatype FLOAT_COMPLEX = Datatype.predefined(Primitive.FLOAT_COMPLEX);

    /** Two {@code double}s: the real part, then the imaginary. */
    Datatype DOUBLE_COMPLEX = Datatype.predefined(Primitive.DOUBLE_COMPLEX);

    /** An {@code int} value and an {@code int} index. */
    Datatype INT2 = Datatype.predefined(Primitive.INT2);

    /** A {@code short} value and, at byte 4, an {@code int} index. */
    Datatype SHORT_INT = Datatype.predefined(Primitive.SHORT_INT);

    /** A {@code long} value and an {@code int} index, in 16 bytes. */
    Datatype LONG_INT = Datatype.predefined(Primitive.LONG_INT);

    /** A {@code float} value and an {@code int} index. */
    Datatype FLOAT_INT = Datatype.predefined(Primitive.FLOAT_INT);

    /** A {@code double} value and an {@code int} index, in 16 bytes. */
    Datatype DOUBLE_INT = Datatype.predefined(Primitive.DOUBLE_INT);

    /** C's {@code char}: 1 byte. */
    Datatype C_CHAR = Datatype.predefined(Primitive.C_CHAR);

    /** C's {@code signed char}: 1 byte. */
    Datatype SIGNED_CHAR = Datatype.predefined(Primitive.SIGNED_CHAR);

    /** C's {@code unsigned char}: 1 byte. */
    Datatype UNSIGNED_CHAR = Datatype.predefined(Primitive.UNSIGNED_CHAR);

    /** C's {@code wchar_t}: 4 bytes in memory, and 2 in external32. */
    Datatype WCHAR = Datatype.predefined(Primitive.WCHAR);

    /** C's {@code short}: 2 bytes. */
    Datatype C_SHORT = Datatype.predefined(Primitive.C_SHORT);

    /** C's {@code unsigned short}: 2 bytes. */
    Datatype UNSIGNED_SHORT = Datatype.predefined(Primitive.UNSIGNED_SHORT);

    /** C's {@code int}: 4 bytes. */
    Datatype C_INT = Datatype.predefined(Primitive.C_INT);

    /** C's {@code unsigned}: 4 bytes. */
    Datatype UNSIGNED = Datatype.predefined(Primitive.UNSIGNED);

    /** C's {@code long}: 8 bytes in memory, and 4 in external32. */
    Datatype C_LONG = Datatype.predefined(Primitive.C_LONG);

    /** C's {@code unsigned long}: 8 bytes in memory, and 4 in external32. */
    Datatype UNSIGNED_LONG = Datatype.predefined(Primitive.UNSIGNED_LONG);

    /** C's {@code long long}: 8 bytes. */
    Datatype LONG_LONG_INT = Datatype.predefined(Primitive.LONG_LONG_INT);

    /** C's {@code unsigned long long}: 8 bytes. */
    Datatype UNSIGNED_LONG_LONG = Datatype.predefined(Primitive.UNSIGNED_LONG_LONG);

    /** An IEEE binary128 number in 16 bytes. {@link mpi.datatype.LongDouble} reads and writes one. */
    Datatype LONG_DOUBLE = Datatype.predefined(Primitive.LONG_DOUBLE);

    /** C's {@code bool}: 1 byte. */
    Datatype C_BOOL = Datatype.predefined(Primitive.C_BOOL);

    /** C's {@code int8_t}: a {@code byte} that reductions take as signed. */
    Datatype INT8_T = Datatype.predefined(Primitive.INT8_T);

    /** C's {@code uint8_t}. */
    Datatype UINT8_T = Datatype.predefined(Primitive.UINT8_T);

    /** C's {@code uint32_t}. */
    Datatype UINT32_T = Datatype.predefined(Primitive.UINT32_T);

    /** C's {@code uint64_t}. */
    Datatype UINT64_T = Datatype.predefined(Primitive.UINT64_T);

    /** An address or displacement: 8 bytes. */
    Datatype AINT = Datatype.predefined(Primitive.AINT);

    /** A large count: 8 bytes. */
    Datatype COUNT = Datatype.predefined(Primitive.COUNT);

    /** A file offset: 8 bytes. */
    Datatype OFFSET = Datatype.predefined(Primitive.OFFSET);

    /** Two {@link #LONG_DOUBLE}s: the real part, then the imaginary. */
    Datatype C_LONG_DOUBLE_COMPLEX = Datatype.predefined(Primitive.C_LONG_DOUBLE_COMPLEX);

    /** C++'s {@code bool}: 1 byte. */
    Datatype CXX_BOOL = Datatype.predefined(Primitive.CXX_BOOL);

    /** C++'s complex number of two {@code float}s. */
    Datatype CXX_FLOAT_COMPLEX = Datatype.predefined(Primitive.CXX_FLOAT_COMPLEX);

    /** C++'s complex number of two {@code double}s. */
    Datatype CXX_DOUBLE_COMPLEX = Datatype.predefined(Primitive.CXX_DOUBLE_COMPLEX);

    /** C++'s complex number of two {@link #LONG_DOUBLE}s. */
    Datatype CXX_LONG_DOUBLE_COMPLEX = Datatype.predefined(Primitive.CXX_LONG_DOUBLE_COMPLEX);

    /** Fortran's CHARACTER: 1 byte. */
    Datatype CHARACTER = Datatype.predefined(Primitive.CHARACTER);

    /** Fortran's LOGICAL: 4 bytes, of which any but 0 is true. */
    Datatype LOGICAL = Datatype.predefined(Primitive.LOGICAL);

    /** Fortran's INTEGER: 4 bytes. */
    Datatype INTEGER = Datatype.predefined(Primitive.INTEGER);

    /** Fortran's REAL: a {@code float}. */
    Datatype REAL = Datatype.predefined(Primitive.REAL);

    /** Fortran's DOUBLE PRECISION: a {@code double}. */
    Datatype DOUBLE_PRECISION = Datatype.predefined(Primitive.DOUBLE_PRECISION);

    /** Fortran's COMPLEX: two {@code float}s. */
    Datatype COMPLEX = Datatype.predefined(Primitive.COMPLEX);

    /** Fortran's INTEGER of 1 byte. */
    Datatype INTEGER1 = Datatype.predefined(Primitive.INTEGER1);

    /** Fortran's INTEGER of 2 bytes. */
    Datatype INTEGER2 = Datatype.predefined(Primitive.INTEGER2);

    /** Fortran's INTEGER of 4 bytes. */
    Datatype INTEGER4 = Datatype.predefined(Primitive.INTEGER4);

    /** Fortran's INTEGER of 8 bytes. */
    Datatype INTEGER8 = Datatype.predefined(Primitive.INTEGER8);

    /** Fortran's INTEGER of 16 bytes. */
    Datatype INTEGER16 = Datatype.predefined(Primitive.INTEGER16);

    /** Fortran's LOGICAL of 1 byte. */
    Datatype LOGICAL1 = Datatype.predefined(Primitive.LOGICAL1);

    /** Fortran's LOGICAL of 2 bytes. */
    Datatype LOGICAL2 = Datatype.predefined(Primitive.LOGICAL2);

    /** Fortran's LOGICAL of 4 bytes. */
    Datatype LOGICAL4 = Datatype.predefined(Primitive.LOGICAL4);

    /** Fortran's LOGICAL of 8 bytes. */
    Datatype LOGICAL8 = Datatype.predefined(Primitive.LOGICAL8);

    /** Fortran's LOGICAL of 16 bytes. */
    Datatype LOGICAL16 = Datatype.predefined(Primitive.LOGICAL16);

    /** Fortran's REAL of 2 bytes: IEEE binary16. */
    Datatype REAL2 = Datatype.predefined(Primitive.REAL2);

    /** Fortran's REAL of 4 bytes: IEEE binary32. */
    Datatype REAL4 = Datatype.predefined(Primitive.REAL4);

    /** Fortran's REAL of 8 bytes: IEEE binary64. */
    Datatype REAL8 = Datatype.predefined(Primitive.REAL8);

    /** Fortran's REAL of 16 bytes: IEEE binary128. */
    Datatype REAL16 = Datatype.predefined(Primitive.REAL16);

    /** Fortran's COMPLEX of two {@link #REAL2}s. */
    Datatype COMPLEX4 = Datatype.predefined(Primitive.COMPLEX4);

    /** Fortran's COMPLEX of two {@link #REAL4}s. */
    Datatype COMPLEX8 = Datatype.predefined(Primitive.COMPLEX8);

    /** Fortran's COMPLEX of two {@link #REAL8}s. */
    Datatype COMPLEX16 = Datatype.predefined(Primitive.COMPLEX16);

    /** Fortran's COMPLEX of two {@link #REAL16}s. */
    Datatype COMPLEX32 = Datatype.predefined(Primitive.COMPLEX32);

    /** Another name for {@link #LONG_LONG_INT}. */
    Datatype LONG_LONG = LONG_LONG_INT;

    /** Another name for {@link #SHORT}. */
    Datatype INT16_T = SHORT;

    /** Another name for {@link #CHAR}. */
    Datatype UINT16_T = CHAR;

    /** Another name for {@link #INT}. */
    Datatype INT32_T = INT;

    /** Another name for {@link #LONG}. */
    Datatype INT64_T = LONG;

    /** Another name for {@link #FLOAT_COMPLEX}. */
    Datatype C_COMPLEX = FLOAT_COMPLEX;

    /** Another name for {@link #FLOAT_COMPLEX}. */
    Datatype C_FLOAT_COMPLEX = FLOAT_COMPLEX;

    /** Another name for {@link #DOUBLE_COMPLEX}. */
    Datatype C_DOUBLE_COMPLEX = DOUBLE_COMPLEX;
}
