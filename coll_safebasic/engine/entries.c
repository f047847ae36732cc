/* SPDX-License-Identifier: BSD-3-Clause */
/* The functions that the framework calls: each describes its arguments as a struct call. */
#include "coll_safebasic/engine/entries.h"

#include "coll_safebasic/engine/long_path.h"
#include "coll_safebasic/engine/short_path.h"

/* The body of an entry. The short path comes twice, so that the compiler knows in each which sides
 * are used. The long path describes the call afresh, since the compiler keeps `call` in registers
 * only if it is never copied. Writing it to memory would take longer than all of the short path. */
#define EITHER_PATH(its_kind, its_form, ...)                    \
    struct call call = CALL(its_kind, its_form, __VA_ARGS__);   \
    assign_roles(&call);                                        \
    if (OPAL_LIKELY(!call.in_place && triggers_no_rule(&call))) \
        return take_short_path(&call);                          \
    if (call.in_place && triggers_no_rule(&call))               \
        return take_short_path(&call);                          \
    LONG_PATH(its_kind, its_form, __VA_ARGS__)

#define LONG_PATH(its_kind, its_form, ...)               \
    struct repair repair;                                \
    repair.call = CALL(its_kind, its_form, __VA_ARGS__); \
    assign_roles(&repair.call);                          \
    return safebasic_take_long_path(&repair)

/* Each shape of argument list has its PARAMETERS, and the FIELDS that they fill. */
/* clang-format off */
#define SIDE(name, ...) .name = {.buffer = (char *)name##_buffer, __VA_ARGS__},

#define COUNTED_PARAMETERS(side) hotfix_count_t side##_count, ompi_datatype_t *side##_type,
#define COUNTED(side) SIDE(side, .count = side##_count, .type = side##_type)

#define VECTOR_PARAMETERS(side) \
    hotfix_counts_t side##_counts, hotfix_offsets_t side##_offsets, ompi_datatype_t *side##_type,
#define VECTOR(side) \
    SIDE(side, .counts = side##_counts, .offsets = side##_offsets, .type = side##_type)

#define TYPED_PARAMETERS(side) \
    hotfix_counts_t side##_counts, hotfix_offsets_t side##_offsets, \
    ompi_datatype_t *const *side##_types,
#define TYPED(side) \
    SIDE(side, .counts = side##_counts, .offsets = side##_offsets, .types = side##_types)

#define WIDE_PARAMETERS(side) \
    hotfix_counts_t side##_counts, hotfix_wide_offsets_t side##_offsets, \
    ompi_datatype_t *const *side##_types,
#define WIDE(side) \
    SIDE(side, .counts = side##_counts, .wide_offsets = side##_offsets, .types = side##_types)

#define EXCHANGE_PARAMETERS(out, in) \
    const void *send_buffer, out##_PARAMETERS(send) void *receive_buffer, in##_PARAMETERS(receive)
#define EXCHANGE_FIELDS(out, in) out(send) in(receive)

#define ROOTED_PARAMETERS(out, in) EXCHANGE_PARAMETERS(out, in) int root,
#define ROOTED_FIELDS(out, in) EXCHANGE_FIELDS(out, in) .root = root,

#define REDUCTION_PARAMETERS(count_type, field) \
    const void *send_buffer, void *receive_buffer, count_type amount, ompi_datatype_t *type, \
    ompi_op_t *op,
#define REDUCTION_FIELDS(count_type, field) \
    SIDE(send, .field = amount, .type = type) SIDE(receive, .field = amount, .type = type) .op = op,

#define ROOTED_REDUCTION_PARAMETERS() REDUCTION_PARAMETERS(hotfix_count_t, count) int root,
#define ROOTED_REDUCTION_FIELDS() REDUCTION_FIELDS(hotfix_count_t, count) .root = root,

#define BROADCAST_PARAMETERS() void *buffer, hotfix_count_t count, ompi_datatype_t *type, int root,
#define BROADCAST_FIELDS() \
    .send = {.buffer = buffer, .count = count, .type = type}, \
    .receive = {.buffer = buffer, .count = count, .type = type}, .root = root,

#define NO_DATA_PARAMETERS()
#define NO_DATA_FIELDS()

/* The kind, its field in a module, its shape, and its function in each form. */
#define EACH_KIND(X) \
    X(ALLGATHER, allgather, EXCHANGE, (COUNTED, COUNTED), \
      safebasic_allgather, safebasic_iallgather, safebasic_allgather_init) \
    X(ALLGATHERV, allgatherv, EXCHANGE, (COUNTED, VECTOR), \
      safebasic_allgatherv, safebasic_iallgatherv, safebasic_allgatherv_init) \
    X(ALLREDUCE, allreduce, REDUCTION, (hotfix_count_t, count), \
      safebasic_allreduce, safebasic_iallreduce, safebasic_allreduce_init) \
    X(ALLTOALL, alltoall, EXCHANGE, (COUNTED, COUNTED), \
      safebasic_alltoall, safebasic_ialltoall, safebasic_alltoall_init) \
    X(ALLTOALLV, alltoallv, EXCHANGE, (VECTOR, VECTOR), \
      safebasic_alltoallv, safebasic_ialltoallv, safebasic_alltoallv_init) \
    X(ALLTOALLW, alltoallw, EXCHANGE, (TYPED, TYPED), \
      safebasic_alltoallw, safebasic_ialltoallw, safebasic_alltoallw_init) \
    X(BARRIER, barrier, NO_DATA, (), \
      safebasic_barrier, safebasic_ibarrier, safebasic_barrier_init) \
    X(BCAST, bcast, BROADCAST, (), \
      safebasic_bcast, safebasic_ibcast, safebasic_bcast_init) \
    X(EXSCAN, exscan, REDUCTION, (hotfix_count_t, count), \
      safebasic_exscan, safebasic_iexscan, safebasic_exscan_init) \
    X(GATHER, gather, ROOTED, (COUNTED, COUNTED), \
      safebasic_gather, safebasic_igather, safebasic_gather_init) \
    X(GATHERV, gatherv, ROOTED, (COUNTED, VECTOR), \
      safebasic_gatherv, safebasic_igatherv, safebasic_gatherv_init) \
    X(REDUCE, reduce, ROOTED_REDUCTION, (), \
      safebasic_reduce, safebasic_ireduce, safebasic_reduce_init) \
    X(REDUCE_SCATTER, reduce_scatter, REDUCTION, (hotfix_counts_t, counts), \
      safebasic_reduce_scatter, safebasic_ireduce_scatter, safebasic_reduce_scatter_init) \
    X(REDUCE_SCATTER_BLOCK, reduce_scatter_block, REDUCTION, (hotfix_count_t, count), \
      safebasic_reduce_scatter_block, safebasic_ireduce_scatter_block, \
      safebasic_reduce_scatter_block_init) \
    X(SCAN, scan, REDUCTION, (hotfix_count_t, count), \
      safebasic_scan, safebasic_iscan, safebasic_scan_init) \
    X(SCATTER, scatter, ROOTED, (COUNTED, COUNTED), \
      safebasic_scatter, safebasic_iscatter, safebasic_scatter_init) \
    X(SCATTERV, scatterv, ROOTED, (VECTOR, COUNTED), \
      safebasic_scatterv, safebasic_iscatterv, safebasic_scatterv_init) \
    X(NEIGHBOR_ALLGATHER, neighbor_allgather, EXCHANGE, (COUNTED, COUNTED), \
      safebasic_neighbor_allgather, safebasic_ineighbor_allgather, safebasic_neighbor_allgather_init) \
    X(NEIGHBOR_ALLGATHERV, neighbor_allgatherv, EXCHANGE, (COUNTED, VECTOR), \
      safebasic_neighbor_allgatherv, safebasic_ineighbor_allgatherv, \
      safebasic_neighbor_allgatherv_init) \
    X(NEIGHBOR_ALLTOALL, neighbor_alltoall, EXCHANGE, (COUNTED, COUNTED), \
      safebasic_neighbor_alltoall, safebasic_ineighbor_alltoall, safebasic_neighbor_alltoall_init) \
    X(NEIGHBOR_ALLTOALLV, neighbor_alltoallv, EXCHANGE, (VECTOR, VECTOR), \
      safebasic_neighbor_alltoallv, safebasic_ineighbor_alltoallv, safebasic_neighbor_alltoallv_init) \
    X(NEIGHBOR_ALLTOALLW, neighbor_alltoallw, EXCHANGE, (WIDE, WIDE), \
      safebasic_neighbor_alltoallw, safebasic_ineighbor_alltoallw, safebasic_neighbor_alltoallw_init)

#define CALL(its_kind, its_form, ...) \
    (struct call){.kind = its_kind, .form = its_form, .comm = comm, \
                  .module = (safebasic_module_t *)module, __VA_ARGS__}

/* NOLINTBEGIN(bugprone-macro-parentheses): `details` brings its own. */
#define DEFINE_ENTRIES(kind, field, shape, details, blocking, nonblocking, persistent) \
    static int blocking(shape##_PARAMETERS details ompi_communicator_t *comm, \
                        mca_coll_base_module_t *module) \
    { \
        EITHER_PATH(kind, BLOCKING, shape##_FIELDS details); \
    } \
    static int nonblocking(shape##_PARAMETERS details ompi_communicator_t *comm, \
                           ompi_request_t **request, mca_coll_base_module_t *module) \
    { \
        EITHER_PATH(kind, NONBLOCKING, .request = request, shape##_FIELDS details); \
    } \
    static int persistent(shape##_PARAMETERS details ompi_communicator_t *comm, ompi_info_t *info, \
                          ompi_request_t **request, mca_coll_base_module_t *module) \
    { \
        LONG_PATH(kind, PERSISTENT, .info = info, .request = request, shape##_FIELDS details); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fails to compile unless the function has the type of the module's field. */
#define ENTRY(function, field) \
    _Generic(function, __typeof__(((mca_coll_base_module_t *)0)->field): \
             (hotfix_coll_function)(function))
#define LIST_ENTRIES(kind, field, shape, details, blocking, nonblocking, persistent) \
    [kind] = {ENTRY(blocking, coll_##field), ENTRY(nonblocking, coll_i##field), \
              ENTRY(persistent, coll_##field##_init)},

EACH_KIND(DEFINE_ENTRIES)

const hotfix_coll_function safebasic_entries[KIND_COUNT][FORM_COUNT] = {EACH_KIND(LIST_ENTRIES)};
/* clang-format on */
