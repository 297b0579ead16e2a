/*
 * Prints what a native MPI library makes of some data in external32: a line for each case, its name and then hex.
 * The arguments name cases to leave out.
 */
#include <complex.h>
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static char **left_out;

static void show(const char *name, const void *data, int count, MPI_Datatype type) {
    static unsigned char packed[4096];
    MPI_Aint position = 0;
    for (char **other = left_out; *other != NULL; other++) {
        if (strcmp(*other, name) == 0) {
            return;
        }
    }
    MPI_Pack_external("external32", data, count, type, packed, sizeof packed, &position);
    printf("%s ", name);
    for (MPI_Aint i = 0; i < position; i++) {
        printf("%02x", packed[i]);
    }
    printf("\n");
}

static void show_derived(const char *name, const void *data, int count, MPI_Datatype type) {
    MPI_Type_commit(&type);
    show(name, data, count, type);
    MPI_Type_free(&type);
}

#define SHOW(name, c_type, type, a, b) show(name, (c_type[]){a, b}, 2, type)

static void predefined(void) {
    SHOW("C_CHAR", char, MPI_CHAR, 'a', 'Z');
    SHOW("SIGNED_CHAR", signed char, MPI_SIGNED_CHAR, -2, 100);
    SHOW("C_BOOL", bool, MPI_C_BOOL, true, false);
    SHOW("C_SHORT", short, MPI_SHORT, -2, 0x1234);
    SHOW("UNSIGNED_SHORT", unsigned short, MPI_UNSIGNED_SHORT, 0xFEDC, 1);
    SHOW("C_INT", int, MPI_INT, -2, 0x12345678);
    SHOW("UNSIGNED", unsigned, MPI_UNSIGNED, 0xFEDCBA98, 1);
    SHOW("C_LONG", long, MPI_LONG, -2, 0x12345678);
    SHOW("UNSIGNED_LONG", unsigned long, MPI_UNSIGNED_LONG, 0xFEDCBA98, 1);
    SHOW("LONG_LONG", long long, MPI_LONG_LONG, -2, 0x123456789ABCDEF0);
    SHOW("INT64_T", int64_t, MPI_INT64_T, -2, 0x123456789ABCDEF0);
    SHOW("AINT", MPI_Aint, MPI_AINT, -2, 0x123456789ABCDEF0);
    SHOW("OFFSET", MPI_Offset, MPI_OFFSET, -2, 0x123456789ABCDEF0);
    SHOW("FLOAT", float, MPI_FLOAT, -1.5f, 0.1f);
    SHOW("DOUBLE", double, MPI_DOUBLE, -1.5, 0.1);
    SHOW("LONG_DOUBLE", long double, MPI_LONG_DOUBLE, -1.5, 0.1);
    SHOW("C_FLOAT_COMPLEX", float complex, MPI_C_FLOAT_COMPLEX, 1 + 2 * I, -3 + 0.5 * I);
    SHOW("C_DOUBLE_COMPLEX", double complex, MPI_C_DOUBLE_COMPLEX, 1 + 2 * I, -3 + 0.5 * I);
    SHOW("INTEGER", int32_t, MPI_INTEGER, -2, 0x12345678);
    SHOW("INTEGER1", int8_t, MPI_INTEGER1, -2, 100);
    SHOW("INTEGER2", int16_t, MPI_INTEGER2, -2, 0x1234);
    SHOW("INTEGER4", int32_t, MPI_INTEGER4, -2, 0x12345678);
    SHOW("INTEGER8", int64_t, MPI_INTEGER8, -2, 0x123456789ABCDEF0);
    SHOW("REAL4", float, MPI_REAL4, -1.5f, 0.1f);
    SHOW("REAL8", double, MPI_REAL8, -1.5, 0.1);
    SHOW("LOGICAL", int32_t, MPI_LOGICAL, 1, 0);

    MPI_Datatype type;
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &type);
    SHOW("f90Real", double, type, -1.5, 0.1);
    MPI_Type_create_f90_integer(4, &type);
    SHOW("f90Integer", int16_t, type, -2, 0x1234);
}

static void derived(void) {
    int ints[210];
    for (int i = 0; i < 210; i++) {
        ints[i] = i;
    }
    MPI_Datatype type;
    MPI_Type_vector(3, 2, 5, MPI_INT, &type);
    show_derived("vector", ints, 2, type);
    MPI_Type_create_indexed_block(3, 2, (int[]){7, 0, 3}, MPI_INT, &type);
    show_derived("indexedBlock", ints, 2, type);

    int sizes[] = {5, 7, 6};
    MPI_Type_create_subarray(3, sizes, (int[]){2, 3, 4}, (int[]){3, 1, 2}, MPI_ORDER_C, MPI_INT, &type);
    show_derived("subarrayC", ints, 1, type);
    MPI_Type_create_subarray(3, sizes, (int[]){2, 3, 4}, (int[]){3, 1, 2}, MPI_ORDER_FORTRAN, MPI_INT, &type);
    show_derived("subarrayFortran", ints, 1, type);

    int distribs[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE};
    int dargs[] = {MPI_DISTRIBUTE_DFLT_DARG, 2, MPI_DISTRIBUTE_DFLT_DARG};
    MPI_Type_create_darray(6, 3, 3, sizes, distribs, dargs, (int[]){2, 3, 1}, MPI_ORDER_C, MPI_INT, &type);
    show_derived("darrayC", ints, 1, type);
    MPI_Type_create_darray(6, 1, 3, sizes, distribs, dargs, (int[]){2, 3, 1}, MPI_ORDER_FORTRAN, MPI_INT, &type);
    show_derived("darrayFortran", ints, 1, type);

    struct record {
        short s;
        int i;
        double d;
    } records[] = {{-2, 3, 0.1}, {4, -5, -1.5}};
    MPI_Aint offsets[] = {offsetof(struct record, s), offsetof(struct record, i), offsetof(struct record, d)};
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, offsets, (MPI_Datatype[]){MPI_SHORT, MPI_INT, MPI_DOUBLE}, &type);
    show_derived("struct", records, 2, type);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    left_out = argv + 1;
    predefined();
    derived();
    return MPI_Finalize();
}
