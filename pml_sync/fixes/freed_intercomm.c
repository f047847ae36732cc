/* SPDX-License-Identifier: BSD-3-Clause */
/* An intercommunicator whose context id is below its parent's carries a spare reference. To drop
 * that, ompi_comm_free calls itself until the communicator is gone, and so drops the references of
 * pending operations too. It frees the local communicator first, which is our cue: with the mark
 * of the spare reference removed, it calls itself exactly once.
 *
 * Upstream: no report found; fixed by commit 8c2f63ddfd. */
#include "common/findings.h"
#include "common/host/comm_references.h"
#include "common/lib/map.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/requests.h"

#include <stdatomic.h>

static mca_pml_base_module_add_comm_fn_t next_add_comm;
static mca_pml_base_module_del_comm_fn_t next_del_comm;

/* An intercommunicator's local one, and the reverse, while both exist. The mark is set only after
 * add_comm, so all intercommunicators are entered. */
struct pair {
    ompi_communicator_t *comm, *partner;
};

static int compare_pairs(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(ompi_communicator_t *));
}

static struct hotfix_map pairs = HOTFIX_MAP(struct pair, compare_pairs);
static atomic_bool any_pair;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) static int add_intercomm(ompi_communicator_t *inter)
{
    int status = next_add_comm(inter);
    ompi_communicator_t *local = HOTFIX_COMM_FIELD(inter, c_local_comm);
    if (status != OMPI_SUCCESS || !local || OMPI_COMM_IS_INTRINSIC(local))
        return status;
    pthread_mutex_lock(&lock);
    if (!hotfix_map_add(&pairs, &(struct pair){inter, local}) ||
        !hotfix_map_add(&pairs, &(struct pair){local, inter})) {
        hotfix_map_remove(&pairs, &inter);
        hotfix_stand_down(FIX_freed_intercomm, "memory is short");
    }
    any_pair = hotfix_map_any(&pairs) != NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

static int add_any_comm(ompi_communicator_t *comm)
{
    return OMPI_COMM_IS_INTER(comm) ? add_intercomm(comm) : next_add_comm(comm);
}

/* Whether the job then fails depends on what the requests are, and on the memory allocator. */
static void check_references(ompi_communicator_t *inter)
{
    enum {
        HANDLE_AND_SPARE = 2
    };
    int pending = references_to(inter) - HANDLE_AND_SPARE;
    if (pending <= 0 || !hotfix_comm_is_marked(inter))
        return;
    RECORD_FINDING(FIX_freed_intercomm, HOTFIX_EXPOSED, "an intercommunicator with %d requests",
                   pending);
    if (count_repair(FIX_freed_intercomm))
        hotfix_comm_unmark(inter);
}

__attribute__((noinline)) static int delete_beside_intercomms(ompi_communicator_t *comm)
{
    pthread_mutex_lock(&lock);
    const struct pair *pair = hotfix_map_find(&pairs, &comm);
    if (pair) {
        check_references(pair->partner);
        hotfix_map_remove(&pairs, &pair->partner);
        hotfix_map_remove(&pairs, pair);
        any_pair = hotfix_map_any(&pairs) != NULL;
    }
    pthread_mutex_unlock(&lock);
    return next_del_comm(comm);
}

static int delete_any_comm(ompi_communicator_t *comm)
{
    return any_pair ? delete_beside_intercomms(comm) : next_del_comm(comm);
}

static void disarm(void)
{
    any_pair = false;
    hotfix_map_clear(&pairs);
}

static const struct pml_hook hooks[] = {
    {PML_HOOK(pml_add_comm, next_add_comm, add_any_comm, add_any_comm)},
    {PML_HOOK(pml_del_comm, next_del_comm, delete_any_comm, delete_any_comm)},
    {0}};

const struct pml_fix freed_intercomm_fix = {
    {FIX_freed_intercomm, .disarm = disarm}, .components = ANY_PML, .hooks = hooks};
