/* SPDX-License-Identifier: BSD-3-Clause */
/* A preload library for the reproducers, and for nothing else. It makes osc/rdma's races certain.
 * The program names a place, and a function that is to run there once. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define INTERPOSED __attribute__((visibility("default")))
#define STOCK(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

INTERPOSED void pause_before_copy_to(const void *buffer, void (*meanwhile)(void));
INTERPOSED void pause_after_file(void (*meanwhile)(void));
INTERPOSED void pause_after_lookup(void (*meanwhile)(void));
INTERPOSED void refuse_answers(void);

INTERPOSED int ompi_datatype_sndrcv(const void *from, int from_count, const void *from_type,
                                    void *to, int to_count, const void *to_type);
INTERPOSED int opal_shmem_segment_create(void *segment, const char *path, size_t size);
INTERPOSED int ompi_osc_rdma_find_dynamic_region(void *module, void *peer, uint64_t base,
                                                 size_t size, void *region);
INTERPOSED void *mca_btl_sm_alloc(void *btl, void *endpoint, uint8_t order, size_t size,
                                  uint32_t flags);

static const void *watched;
static void (*before_copy)(void), (*after_file)(void), (*after_lookup)(void);
static bool refuses_answers;

static void run_once(void (**pending)(void), const char *where)
{
    void (*meanwhile)(void) = *pending;
    if (!meanwhile)
        return;
    *pending = NULL;
    fprintf(stderr, "injector: pausing %s\n", where);
    meanwhile();
}

/* ompi_osc_rdma_gacc_contig does a long MPI_Get_accumulate: it gets the old values, copies them to
 * the result, computes and puts. */
void pause_before_copy_to(const void *buffer, void (*meanwhile)(void))
{
    watched = buffer;
    before_copy = meanwhile;
}

int ompi_datatype_sndrcv(const void *from, int from_count, const void *from_type, void *to,
                         int to_count, const void *to_type)
{
    if (to == watched)
        run_once(&before_copy, "between a get and its put");
    return STOCK(ompi_datatype_sndrcv)(from, from_count, from_type, to, to_count, to_type);
}

void pause_after_file(void (*meanwhile)(void))
{
    after_file = meanwhile;
}

int opal_shmem_segment_create(void *segment, const char *path, size_t size)
{
    int status = STOCK(opal_shmem_segment_create)(segment, path, size);
    run_once(&after_file, "before a shared file is opened");
    return status;
}

void pause_after_lookup(void (*meanwhile)(void))
{
    after_lookup = meanwhile;
}

int ompi_osc_rdma_find_dynamic_region(void *module, void *peer, uint64_t base, size_t size,
                                      void *region)
{
    int status = STOCK(ompi_osc_rdma_find_dynamic_region)(module, peer, base, size, region);
    run_once(&after_lookup, "between a lookup and the use of its key");
    return status;
}

/* From now on, btl/sm has a fragment for an answer to an atomic only at the second try. */
void refuse_answers(void)
{
    refuses_answers = true;
    fputs("injector: refusing fragments\n", stderr);
}

/* The size and the flags are those of am_rdma_respond in btl_base_am_rdma.c of 5.0.10. */
void *mca_btl_sm_alloc(void *btl, void *endpoint, uint8_t order, size_t size, uint32_t flags)
{
    static bool refuses;
    if (refuses_answers && size == 32 && flags == 2 && (refuses = !refuses))
        return NULL;
    return STOCK(mca_btl_sm_alloc)(btl, endpoint, order, size, flags);
}
