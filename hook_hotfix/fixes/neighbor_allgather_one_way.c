/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Neighbor_allgather returns if either count is 0, though a rank may send without receiving,
 * or the other way round. We pass one element of an empty datatype for that count. All ranks must,
 * or a receiver would wait for a sender that has returned.
 *
 * Upstream: no report found. */
#include "common/host/topologies.h"
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&IN_WIDTH(MPI_Neighbor_allgather)) next_allgather;

/* On a grid, some neighbors may be MPI_PROC_NULL. */
static enum hotfix_finding detect(MPI_Comm comm, bool sends, binding_count_t count,
                                  MPI_Datatype type)
{
    struct hotfix_degrees degrees = hotfix_degrees_in(comm);
    if ((sends ? degrees.out : degrees.in) <= 0 || count <= 0 || !type || type->super.size == 0)
        return HOTFIX_SOUND;
    return OMPI_COMM_IS_CART(comm) ? HOTFIX_EXPOSED : HOTFIX_HIT;
}

RARELY_CALLED static int allgather_one_way(const void *out, binding_count_t out_count,
                                           MPI_Datatype out_type, void *in,
                                           binding_count_t in_count, MPI_Datatype in_type,
                                           MPI_Comm comm)
{
    bool sends = out_count != 0;
    enum hotfix_finding finding =
        detect(comm, sends, sends ? out_count : in_count, sends ? out_type : in_type);
    RECORD_FINDING(FIX_neighbor_allgather_one_way, finding, "send count %lld, receive count %lld",
                   (long long)out_count, (long long)in_count);
    if (finding == HOTFIX_SOUND ||
        !hotfix_in(hotfix_fixes_for(comm), FIX_neighbor_allgather_one_way))
        return next_allgather(out, out_count, out_type, in, in_count, in_type, comm);

    hotfix_count(FIX_neighbor_allgather_one_way);
    MPI_Datatype empty;
    int status = PMPI_Type_contiguous(0, MPI_BYTE, &empty);
    if (status != MPI_SUCCESS)
        return status;
    PMPI_Type_commit(&empty);
    status = sends ? next_allgather(out, out_count, out_type, in, 1, empty, comm)
                   : next_allgather(out, 1, empty, in, in_count, in_type, comm);
    PMPI_Type_free(&empty);
    return status;
}

static int allgather(const void *out, binding_count_t out_count, MPI_Datatype out_type, void *in,
                     binding_count_t in_count, MPI_Datatype in_type, MPI_Comm comm)
{
    if (out_count == 0 || in_count == 0)
        return allgather_one_way(out, out_count, out_type, in, in_count, in_type, comm);
    return next_allgather(out, out_count, out_type, in, in_count, in_type, comm);
}

const struct library_fix IN_WIDTH(neighbor_allgather_one_way_fix) = {
    .base = {.id = FIX_neighbor_allgather_one_way, .reads = READS_DATATYPES},
    .hooks = HOOKS({COUNTED_HOOK(MPI_Neighbor_allgather, next_allgather, allgather)})};
