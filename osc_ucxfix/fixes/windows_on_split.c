/* SPDX-License-Identifier: BSD-3-Clause */
/* allocate_state_shared in 4.1's osc/rdma names a window's shared file by host, job and context id.
 * Disjoint communicators can have the same id, so their windows get one file.
 *
 * We add the rank of the process that makes the file. It tells the others the name, so they need
 * not have this fix, and no file of a process without it has such a name.
 *
 * Upstream: ompi#7393 and ompi#9492; fixed by commit 31ee69aed3, which is in 5.0.0. */
#include "common/host/patch.h"
#include "common/host/runtime.h"
#include "opal/mca/shmem/base/base.h"
#include "osc_ucxfix/lib/descriptor.h"

#include <stdio.h>
#include <stdlib.h>

static struct hotfix_patches patches;
static opal_shmem_base_module_segment_create_fn_t stock_create;

/* Other files may be made meanwhile, by other threads or for the window's communicators. */
static int create_segment(opal_shmem_ds_t *segment, const char *path, size_t size)
{
    const char *name = strrchr(path, '/');
    if (!name || strncmp(name, "/osc_rdma.", strlen("/osc_rdma.")) != 0)
        return stock_create(segment, path, size);
    char *unique;
    if (asprintf(&unique, "%s.%u", path, hotfix_runtime_self().vpid) < 0)
        return OPAL_ERR_OUT_OF_RESOURCE;
    int status = stock_create(segment, unique, size);
    free(unique);
    return status;
}

/* While a window over the whole job is made, no process of the job has its id for another. */
static enum hotfix_finding detect(const struct window *window, const struct creation *new)
{
    bool is_part = (size_t)window->ranks < hotfix_runtime_job_size() || host_spans_jobs(new->comm);
    return window->ranks > 1 && is_part ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static const char *arm(void)
{
    if (!hotfix_is_on(FIX_windows_on_split) || !stock_loaded(STOCK_RDMA))
        return NULL;
    return opal_shmem_base_module &&
                   HOTFIX_REPLACE(&patches, opal_shmem_base_module->segment_create, stock_create,
                                  create_segment)
               ? NULL
               : "the function that makes shared files cannot be replaced";
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

const struct osc_fix windows_on_split_fix = {
    .base = {.id = FIX_windows_on_split, .arm = arm, .disarm = disarm},
    .components = ON(RDMA),
    .detect = detect,
};
