/* SPDX-License-Identifier: BSD-3-Clause */
/* part/persist duplicates MPI_COMM_WORLD on first use, and so waits for ranks that make no
 * partitioned call. It sends its set-up with the user's tag, leaves that behind when a request is
 * freed, steps through a buffer by the datatype's size, and takes MPI_PROC_NULL for a rank.
 *
 * We take over the part framework's table, and send partitions as messages of the pml, with
 * negative tags on the user's own communicator. matching.c pairs the requests, plans.c chooses the
 * messages, and rounds.c moves them. part/persist keeps the communicators that lack this fix.
 *
 * Upstream: ompi#14155 and ompi#14003; commits 725190ca0a, 33ecc4682c, 6568e7b01c and cb5bcc80f4
 * mend a part of it in 5.0.11. */
#include "common/host/patch.h"
#include "common/host/runtime.h"
#include "hook_hotfix/fixes/partitioned/requests.h"
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/lost_errors.h"

#include <pthread.h>

static mca_part_base_module_t stock;
static mca_pml_base_module_enable_fn_t next_enable;
static struct hotfix_patches patches;
static enum {
    NOBODY,
    OURS_ONLY,
    STOCK_TOO
} owners; /* of the requests so far */

/* Any request is exposed, since the other ranks decide whether stock's set-up works. A receive may
 * get all its data in one partition, which stock places right. */
static void detect(const struct transfer *call)
{
    const opal_datatype_t *type = &call->type->super;
    bool misplaces =
        call->sends && call->partitions > 1 && call->partition_size &&
        (type->ub - type->lb != (ptrdiff_t)type->size || call->partition_size > UINT32_MAX);
    enum hotfix_finding finding =
        misplaces || call->peer == MPI_PROC_NULL ? HOTFIX_HIT : HOTFIX_EXPOSED;
    if (hotfix_found(FIX_partitioned, finding))
        hotfix_describe(FIX_partitioned, finding, call->sends ? "MPI_Psend_init" : "MPI_Precv_init",
                        "%zu partitions of %zu items of size %zu and extent %td%s",
                        call->partitions, call->count, type->size, type->ub - type->lb,
                        call->peer == MPI_PROC_NULL ? ", with MPI_PROC_NULL" : "");
}

/* The bindings check nothing, and pass negative counts on as huge ones. */
static int check(struct transfer *call)
{
    size_t total;
    if (!call->comm || call->comm == MPI_COMM_NULL)
        return MPI_ERR_COMM;
    if (!call->type || call->type == MPI_DATATYPE_NULL)
        return MPI_ERR_TYPE;
    if (call->partitions > INT_MAX)
        return MPI_ERR_ARG;
    if (call->count > PTRDIFF_MAX ||
        __builtin_mul_overflow(call->count, call->type->super.size, &call->partition_size) ||
        __builtin_mul_overflow(call->partitions, call->partition_size, &total))
        return MPI_ERR_COUNT;
    if (call->tag < 0 && (call->sends || call->tag != MPI_ANY_TAG))
        return MPI_ERR_TAG;
    if (call->peer == MPI_PROC_NULL || (call->peer == MPI_ANY_SOURCE && !call->sends))
        return MPI_SUCCESS;
    return call->peer >= 0 && call->peer < hotfix_comm_remote_group(call->comm)->grp_proc_count
               ? MPI_SUCCESS
               : MPI_ERR_RANK;
}

/* part/persist is polled in every wait. Once we have a request, that stops until it gets one. */
static void note_owner(bool is_stocks)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (is_stocks && owners == OURS_ONLY)
        opal_progress_register(mca_part.part_progress);
    if (!is_stocks && owners == NOBODY)
        opal_progress_unregister(mca_part.part_progress);
    owners = is_stocks || owners == STOCK_TOO ? STOCK_TOO : OURS_ONLY;
    pthread_mutex_unlock(&lock);
}

/* Returns false if the call is stock's. */
static bool take_over(struct transfer *call, ompi_request_t **request, int *status)
{
    if (!hotfix_layout_holds())
        return false;
    *status = check(call);
    if (*status != MPI_SUCCESS)
        return hotfix_is_on(FIX_partitioned);
    detect(call);
    bool is_stocks = !hotfix_in(hotfix_fixes_for(call->comm), FIX_partitioned);
    note_owner(is_stocks);
    if (is_stocks)
        return false;
    hotfix_count(FIX_partitioned);
    watch_for_lost_errors(FIX_persistent_error_lost);
    *status = make_partitioned_request(call, request);
    return true;
}

#define ARGUMENTS                                                                     \
    .buffer = (char *)buffer, .partitions = partitions, .count = count, .type = type, \
    .peer = peer, .tag = tag, .comm = comm

static int init_send(const void *buffer, size_t partitions, size_t count, ompi_datatype_t *type,
                     int peer, int tag, ompi_communicator_t *comm, struct ompi_info_t *info,
                     ompi_request_t **request)
{
    int status;
    if (take_over(&(struct transfer){.sends = true, ARGUMENTS}, request, &status))
        return status;
    return stock.part_psend_init(buffer, partitions, count, type, peer, tag, comm, info, request);
}

static int init_receive(void *buffer, size_t partitions, size_t count, ompi_datatype_t *type,
                        int peer, int tag, ompi_communicator_t *comm, struct ompi_info_t *info,
                        ompi_request_t **request)
{
    int status;
    if (take_over(&(struct transfer){ARGUMENTS}, request, &status))
        return status;
    return stock.part_precv_init(buffer, partitions, count, type, peer, tag, comm, info, request);
}

static int ready(size_t first, size_t last, ompi_request_t *request)
{
    return is_ours(request) ? partitions_are_ready(first, last, request)
                            : stock.part_pready(first, last, request);
}

static int arrived(size_t first, size_t last, int *flag, ompi_request_t *request)
{
    if (is_ours(request))
        return test_partitions(first, last, flag, request);
    int status = stock.part_parrived(first, last, flag, request);
    if (!*flag && request->req_state == OMPI_REQUEST_INACTIVE)
        RECORD_FINDING(FIX_partitioned, HOTFIX_HIT, "an inactive request");
    return status;
}

/* libmpi fills the part framework's table just before it enables the pml. */
static int enable(bool on)
{
    if (!on)
        return next_enable(on);
    /* There, ob1 fails all messages with negative tags once any member has died. */
    if (hotfix_tolerates_faults()) {
        hotfix_not_in_use(FIX_partitioned, "the job uses fault tolerance");
        return next_enable(on);
    }
    hotfix_before_communicators_end(end_partitioned_requests);
    bool is_in_place =
        HOTFIX_REPLACE(&patches, mca_part.part_psend_init, stock.part_psend_init, init_send) &&
        HOTFIX_REPLACE(&patches, mca_part.part_precv_init, stock.part_precv_init, init_receive) &&
        HOTFIX_REPLACE(&patches, mca_part.part_pready, stock.part_pready, ready) &&
        HOTFIX_REPLACE(&patches, mca_part.part_parrived, stock.part_parrived, arrived);
    return is_in_place ? next_enable(on) : OMPI_ERR_OUT_OF_RESOURCE;
}

static const char *arm(void)
{
    return &mca_part && &opal_finalize_append_cleanup ? NULL : "libmpi has no part framework";
}

static void disarm(void)
{
    hotfix_undo(&patches);
    owners = NOBODY;
}

const struct library_fix partitioned_fix = {
    {FIX_partitioned, .arm = arm, .disarm = disarm, .reads = READS_DATATYPES | READS_REQUESTS},
    .hooks = HOOKS({TABLE_HOOK(mca_pml.pml_enable, next_enable, enable)})};
