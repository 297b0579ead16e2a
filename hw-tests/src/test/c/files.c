/* Reads the external32 file argv[1] through a view, checks it, and writes the same values to argv[2].
 * NativeFilesTest has the same layout: INTS ints in pairs with a pair of holes between, then three of each type. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { INTS = 1000, TAIL = 8 * INTS };

static int wrong;

static void copy(MPI_File in, MPI_File out, MPI_Offset at, MPI_Datatype etype, MPI_Datatype filetype,
                 const void *expected, int count, size_t bytes) {
    static char got[TAIL];
    MPI_File_set_view(in, at, etype, filetype, "external32", MPI_INFO_NULL);
    MPI_File_read(in, got, count, etype, MPI_STATUS_IGNORE);
    if (memcmp(got, expected, bytes) != 0) {
        fprintf(stderr, "the values from byte %lld differ\n", (long long) at);
        wrong = 1;
    }
    MPI_File_set_view(out, at, etype, filetype, "external32", MPI_INFO_NULL);
    MPI_File_write(out, expected, count, etype, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File in, out;
    MPI_File_open(MPI_COMM_SELF, argv[1], MPI_MODE_RDONLY, MPI_INFO_NULL, &in);
    MPI_File_open(MPI_COMM_SELF, argv[2], MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &out);

    int ints[INTS];
    for (int i = 0; i < INTS; i++) {
        ints[i] = 70001 * i - 5;
    }
    MPI_Datatype pairs;
    MPI_Type_vector(INTS / 2, 2, 4, MPI_INT, &pairs);
    MPI_Type_commit(&pairs);
    copy(in, out, 0, MPI_INT, pairs, ints, INTS, sizeof ints);

    double doubles[] = {-1.5, 0.1, 1e300};
    long long longs[] = {-2, 0x123456789ABCDEF0, 3};
    float floats[] = {-1.5f, 0.1f, 1e30f};
    short shorts[] = {-2, 0x1234, 3};
    copy(in, out, TAIL, MPI_DOUBLE, MPI_DOUBLE, doubles, 3, sizeof doubles);
    copy(in, out, TAIL + 24, MPI_LONG_LONG, MPI_LONG_LONG, longs, 3, sizeof longs);
    copy(in, out, TAIL + 48, MPI_FLOAT, MPI_FLOAT, floats, 3, sizeof floats);
    copy(in, out, TAIL + 60, MPI_SHORT, MPI_SHORT, shorts, 3, sizeof shorts);

    MPI_File_close(&in);
    MPI_File_close(&out);
    MPI_Finalize();
    return wrong;
}
