/* SPDX-License-Identifier: BSD-3-Clause */
/* A preload library for the reproducers, and for nothing else. It stops an accumulate halfway.
 *
 * osc/rdma does a long MPI_Get_accumulate in ompi_osc_rdma_gacc_contig: it gets the old values,
 * copies them to the result with ompi_datatype_sndrcv, computes and puts. The program names the
 * result buffer, and a function that is to run once, just before that copy. */
#include <dlfcn.h>
#include <stdio.h>

#define INTERPOSED __attribute__((visibility("default")))

INTERPOSED void pause_before_copy_to(const void *buffer, void (*meanwhile)(void));
INTERPOSED int ompi_datatype_sndrcv(const void *from, int from_count, const void *from_type,
                                    void *to, int to_count, const void *to_type);

static const void *watched;
static void (*pending)(void);

void pause_before_copy_to(const void *buffer, void (*meanwhile)(void))
{
    watched = buffer;
    pending = meanwhile;
}

int ompi_datatype_sndrcv(const void *from, int from_count, const void *from_type, void *to,
                         int to_count, const void *to_type)
{
    void (*meanwhile)(void) = pending;
    if (meanwhile && to == watched) {
        pending = NULL;
        fputs("injector: pausing between a get and its put\n", stderr);
        meanwhile();
    }
    __typeof__(ompi_datatype_sndrcv) *stock = dlsym(RTLD_NEXT, "ompi_datatype_sndrcv");
    return stock(from, from_count, from_type, to, to_count, to_type);
}
