/* SPDX-License-Identifier: BSD-3-Clause */
/* The bindings of the neighborhood collectives check them as if they were among all ranks.
 * MPI_Neighbor_alltoall demands that a rank sends as much to a neighbor as it receives from one, so
 * such a call goes past the binding. Several reject a null array or MPI_DATATYPE_NULL for a
 * direction in which there is no edge. There we pass other arguments, which nothing uses.
 *
 * Upstream: ompi#14452 and ompi#12037; commit a836037654 mends the arrays of two persistent forms
 * in 5.0.4. */
#include "hook_hotfix/fixes/neighbor_arguments/call.h"

static __typeof__(&IN_WIDTH(MPI_Neighbor_allgather)) next_allgather, next_alltoall;
static __typeof__(&IN_WIDTH(MPI_Ineighbor_allgather)) next_iallgather, next_ialltoall;
static __typeof__(&IN_WIDTH(HOTFIX_PERSISTENT(Neighbor_allgather))) next_allgather_init,
    next_alltoall_init;
static __typeof__(&IN_WIDTH(MPI_Neighbor_allgatherv)) next_allgatherv;
static __typeof__(&IN_WIDTH(MPI_Ineighbor_allgatherv)) next_iallgatherv;
static __typeof__(&IN_WIDTH(HOTFIX_PERSISTENT(Neighbor_allgatherv))) next_allgatherv_init;
static __typeof__(&IN_WIDTH(HOTFIX_PERSISTENT(Neighbor_alltoallv))) next_alltoallv_init;
static __typeof__(&IN_WIDTH(HOTFIX_PERSISTENT(Neighbor_alltoallw))) next_alltoallw_init;

#define SEND_PARAMETERS const void *out, binding_count_t out_count, MPI_Datatype out_type
#define UNIFORM_PARAMETERS \
    SEND_PARAMETERS, void *in, binding_count_t in_count, MPI_Datatype in_type, MPI_Comm comm
#define UNIFORM_ARGUMENTS out, out_count, out_type, in, in_count, in_type, comm
#define VECTOR_PARAMETERS                                         \
    SEND_PARAMETERS, void *in, const binding_count_t in_counts[], \
        const binding_offset_t in_displacements[], MPI_Datatype in_type, MPI_Comm comm
#define VECTOR_ARGUMENTS out, out_count, out_type, in, in_counts, in_displacements, in_type, comm

#define CALL(its_form, ...)                          \
    (&(struct neighbor_call){.out = out,             \
                             .out_count = out_count, \
                             .out_type = out_type,   \
                             .in = in,               \
                             .in_type = in_type,     \
                             .comm = comm,           \
                             .form = its_form,       \
                             __VA_ARGS__})
#define UNIFORM_CALL(form, ...) CALL(form, .in_count = in_count, __VA_ARGS__)
#define VECTOR_CALL(form, ...) \
    CALL(form, .in_counts = in_counts, .in_displacements = in_displacements, __VA_ARGS__)

/* A count of 0 would make MPI_Neighbor_allgather return early. */
static void set_unused_type(int degree, hotfix_count_t *count, MPI_Datatype *type)
{
    if (degree == 0 && *type == MPI_DATATYPE_NULL &&
        repairs_rejection(FIX_neighbor_arguments, "MPI_DATATYPE_NULL for no neighbors")) {
        *count = 1;
        *type = MPI_BYTE;
    }
}

static struct hotfix_degrees set_unused_types(struct neighbor_call *call)
{
    struct hotfix_degrees degrees = hotfix_degrees_in(call->comm);
    set_unused_type(degrees.out, &call->out_count, &call->out_type);
    set_unused_type(degrees.in, &call->in_count, &call->in_type);
    return degrees;
}

static const void *accepted(const void *array, int degree)
{
    return !array && degree == 0 &&
                   repairs_rejection(FIX_neighbor_arguments, "a null array for no neighbors")
               ? empty_array()
               : array;
}

static int to_binding(const struct neighbor_call *call, __typeof__(next_allgather) blocking,
                      __typeof__(next_iallgather) nonblocking,
                      __typeof__(next_allgather_init) persistent)
{
    if (call->form == BLOCKING)
        return blocking(UNIFORM_ARGUMENTS_OF(call));
    if (call->form == NONBLOCKING)
        return nonblocking(UNIFORM_ARGUMENTS_OF(call), call->request);
    return persistent(UNIFORM_ARGUMENTS_OF(call), call->info, call->request);
}

RARELY_CALLED static int examine_allgather(struct neighbor_call *call)
{
    set_unused_types(call);
    return to_binding(call, next_allgather, next_iallgather, next_allgather_init);
}

RARELY_CALLED static int examine_alltoall(struct neighbor_call *call)
{
    if (may_pass_binding(call, set_unused_types(call)) &&
        call->out_type->super.size * (size_t)call->out_count !=
            call->in_type->super.size * (size_t)call->in_count &&
        repairs_rejection(FIX_neighbor_arguments, "blocks of different sizes go out and come in"))
        return alltoall_past_binding(call);
    return to_binding(call, next_alltoall, next_ialltoall, next_alltoall_init);
}

RARELY_CALLED static int examine_allgatherv(struct neighbor_call *call)
{
    struct hotfix_degrees degrees = set_unused_types(call);
    call->in_displacements = accepted(call->in_displacements, degrees.in);
    if (call->form == BLOCKING)
        return next_allgatherv(VECTOR_ARGUMENTS_OF(call));
    if (call->form == NONBLOCKING)
        return next_iallgatherv(VECTOR_ARGUMENTS_OF(call), call->request);
    return next_allgatherv_init(VECTOR_ARGUMENTS_OF(call), call->info, call->request);
}

static inline bool are_set(MPI_Datatype out_type, MPI_Datatype in_type)
{
    return out_type != MPI_DATATYPE_NULL && in_type != MPI_DATATYPE_NULL;
}

static int allgather(UNIFORM_PARAMETERS)
{
    if (are_set(out_type, in_type))
        return next_allgather(UNIFORM_ARGUMENTS);
    return examine_allgather(UNIFORM_CALL(BLOCKING, .request = NULL));
}

static int iallgather(UNIFORM_PARAMETERS, MPI_Request *request)
{
    if (are_set(out_type, in_type))
        return next_iallgather(UNIFORM_ARGUMENTS, request);
    return examine_allgather(UNIFORM_CALL(NONBLOCKING, .request = request));
}

static int allgather_init(UNIFORM_PARAMETERS, MPI_Info info, MPI_Request *request)
{
    return examine_allgather(UNIFORM_CALL(PERSISTENT, .info = info, .request = request));
}

static inline bool are_alike(binding_count_t out_count, MPI_Datatype out_type,
                             binding_count_t in_count, MPI_Datatype in_type)
{
    return out_count == in_count && out_type == in_type && out_type != MPI_DATATYPE_NULL;
}

static int alltoall(UNIFORM_PARAMETERS)
{
    if (are_alike(out_count, out_type, in_count, in_type))
        return next_alltoall(UNIFORM_ARGUMENTS);
    return examine_alltoall(UNIFORM_CALL(BLOCKING, .request = NULL));
}

static int ialltoall(UNIFORM_PARAMETERS, MPI_Request *request)
{
    if (are_alike(out_count, out_type, in_count, in_type))
        return next_ialltoall(UNIFORM_ARGUMENTS, request);
    return examine_alltoall(UNIFORM_CALL(NONBLOCKING, .request = request));
}

static int alltoall_init(UNIFORM_PARAMETERS, MPI_Info info, MPI_Request *request)
{
    return examine_alltoall(UNIFORM_CALL(PERSISTENT, .info = info, .request = request));
}

static int allgatherv(VECTOR_PARAMETERS)
{
    if (in_displacements && are_set(out_type, in_type))
        return next_allgatherv(VECTOR_ARGUMENTS);
    return examine_allgatherv(VECTOR_CALL(BLOCKING, .request = NULL));
}

static int iallgatherv(VECTOR_PARAMETERS, MPI_Request *request)
{
    if (in_displacements && are_set(out_type, in_type))
        return next_iallgatherv(VECTOR_ARGUMENTS, request);
    return examine_allgatherv(VECTOR_CALL(NONBLOCKING, .request = request));
}

static int allgatherv_init(VECTOR_PARAMETERS, MPI_Info info, MPI_Request *request)
{
    return examine_allgatherv(VECTOR_CALL(PERSISTENT, .info = info, .request = request));
}

/* Degrees for which accepted() changes nothing, where the binding takes null arrays. */
static struct hotfix_degrees degrees_if_arrays_are_needed(MPI_Comm comm)
{
    return hotfix_degrees_in(hotfix_persistent_forms_need_arrays(hotfix->release) ? comm
                                                                                  : MPI_COMM_NULL);
}

static int alltoallv_init(const void *out, const binding_count_t out_counts[],
                          const binding_offset_t out_displacements[], MPI_Datatype out_type,
                          void *in, const binding_count_t in_counts[],
                          const binding_offset_t in_displacements[], MPI_Datatype in_type,
                          MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    struct hotfix_degrees degrees = degrees_if_arrays_are_needed(comm);
    return next_alltoallv_init(
        out, accepted(out_counts, degrees.out), accepted(out_displacements, degrees.out), out_type,
        in, accepted(in_counts, degrees.in), accepted(in_displacements, degrees.in), in_type, comm,
        info, request);
}

static int alltoallw_init(const void *out, const binding_count_t out_counts[],
                          const MPI_Aint out_displacements[], const MPI_Datatype out_types[],
                          void *in, const binding_count_t in_counts[],
                          const MPI_Aint in_displacements[], const MPI_Datatype in_types[],
                          MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    struct hotfix_degrees degrees = degrees_if_arrays_are_needed(comm);
    return next_alltoallw_init(
        out, accepted(out_counts, degrees.out), accepted(out_displacements, degrees.out),
        accepted((const void *)out_types, degrees.out), in, accepted(in_counts, degrees.in),
        accepted(in_displacements, degrees.in), accepted((const void *)in_types, degrees.in), comm,
        info, request);
}

const struct library_fix IN_WIDTH(neighbor_arguments_fix) = {
    .base = {.id = FIX_neighbor_arguments, .reads = READS_DATATYPES},
    .hooks = HOOKS({COUNTED_HOOK(MPI_Neighbor_allgather, next_allgather, allgather)},
                   {COUNTED_HOOK(MPI_Ineighbor_allgather, next_iallgather, iallgather)},
                   {PERSISTENT_HOOK(Neighbor_allgather, next_allgather_init, allgather_init)},
                   {COUNTED_HOOK(MPI_Neighbor_alltoall, next_alltoall, alltoall)},
                   {COUNTED_HOOK(MPI_Ineighbor_alltoall, next_ialltoall, ialltoall)},
                   {PERSISTENT_HOOK(Neighbor_alltoall, next_alltoall_init, alltoall_init)},
                   {COUNTED_HOOK(MPI_Neighbor_allgatherv, next_allgatherv, allgatherv)},
                   {COUNTED_HOOK(MPI_Ineighbor_allgatherv, next_iallgatherv, iallgatherv)},
                   {PERSISTENT_HOOK(Neighbor_allgatherv, next_allgatherv_init, allgatherv_init)},
                   {PERSISTENT_HOOK(Neighbor_alltoallv, next_alltoallv_init, alltoallv_init)},
                   {PERSISTENT_HOOK(Neighbor_alltoallw, next_alltoallw_init, alltoallw_init)})};
