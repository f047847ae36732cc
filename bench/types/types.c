/* SPDX-License-Identifier: BSD-3-Clause */
/* The time of MPI_Reduce_local, of packing in external32 and of making a datatype, on one rank. */
#include "bench/timing.h"

enum {
    BATCHES = 15,
    LARGEST = 4 << 20
};

struct work {
    MPI_Datatype type;
    MPI_Op op;
    int count;
};

static char *in, *out;

static void reduce(void *context)
{
    const struct work *work = context;
    MPI_Reduce_local(in, out, work->count, work->type, work->op);
}

static void pack_and_unpack(void *context)
{
    const struct work *work = context;
    MPI_Aint packed = 0, unpacked = 0;
    MPI_Pack_external("external32", in, work->count, work->type, out, LARGEST, &packed);
    MPI_Unpack_external("external32", out, LARGEST, &unpacked, in, work->count, work->type);
}

static void make_vector(void *context)
{
    MPI_Datatype type;
    (void)context;
    MPI_Type_vector(4, 2, 3, MPI_INT, &type);
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*step)(void *);
        MPI_Datatype type;
        MPI_Op op;
    } kinds[] = {{"sum_uint8", reduce, MPI_UINT8_T, MPI_SUM},
                 {"sum_int16", reduce, MPI_INT16_T, MPI_SUM},
                 {"max_offset", reduce, MPI_OFFSET, MPI_MAX},
                 {"max_unsigned_long", reduce, MPI_UNSIGNED_LONG, MPI_MAX},
                 {"sum_double", reduce, MPI_DOUBLE, MPI_SUM},
                 {"external_long", pack_and_unpack, MPI_LONG, MPI_OP_NULL},
                 {"external_double", pack_and_unpack, MPI_DOUBLE, MPI_OP_NULL}};
    const int sizes[] = {8, 8 << 10, 64 << 10, LARGEST};
    MPI_Init(&argc, &argv);
    in = aligned_alloc(4096, LARGEST);
    out = aligned_alloc(4096, LARGEST);
    if (!in || !out)
        return MPI_Abort(MPI_COMM_WORLD, 1);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        for (size_t j = 0; j < sizeof sizes / sizeof *sizes; j++) {
            char name[64];
            int size;
            snprintf(name, sizeof name, "%s:%d", kinds[i].name, sizes[j]);
            if (!wanted(name, argc, argv))
                continue;
            MPI_Type_size(kinds[i].type, &size);
            memset(in, 0, LARGEST);
            memset(out, 0, LARGEST);
            measure(name, BATCHES, LARGEST / (sizes[j] + 1024) + 1, kinds[i].step,
                    &(struct work){kinds[i].type, kinds[i].op, sizes[j] / size});
        }
    if (wanted("make_vector", argc, argv))
        measure("make_vector", BATCHES, 1000, make_vector, NULL);
    MPI_Finalize();
    return 0;
}
