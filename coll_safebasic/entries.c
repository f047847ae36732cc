/* The functions that the framework calls: each describes its arguments as a struct call. */
#include "coll_safebasic/repair.h"
#include "coll_safebasic/routine.h"

/* The long path describes the call afresh, since the compiler keeps `call` in registers only if it
 * is never copied. Writing it to memory would take longer than all of the short path. */
#define ENTER(its_kind, its_form, ...)                        \
    struct call call = CALL(its_kind, its_form, __VA_ARGS__); \
    assign_roles(&call);                                      \
    if (OPAL_LIKELY(is_routine(&call)))                       \
        return run_routine(&call);                            \
    REPAIR(its_kind, its_form, __VA_ARGS__)

#define REPAIR(its_kind, its_form, ...)                  \
    struct repair repair;                                \
    repair.call = CALL(its_kind, its_form, __VA_ARGS__); \
    assign_roles(&repair.call);                          \
    return safebasic_repair(&repair)

/* Each shape of argument list has its PARAMETERS, and the FIELDS that they fill. */
/* clang-format off */
#define SIDE(name, ...) .name = {.buffer = (char *)name##_buffer, __VA_ARGS__},

#define COUNTED_PARAMETERS(side) int side##_count, ompi_datatype_t *side##_type,
#define COUNTED(side) SIDE(side, .count = side##_count, .type = side##_type)

#define VECTOR_PARAMETERS(side) \
    const int *side##_counts, const int *side##_offsets, ompi_datatype_t *side##_type,
#define VECTOR(side) \
    SIDE(side, .counts = side##_counts, .offsets = side##_offsets, .type = side##_type)

#define TYPED_PARAMETERS(side) \
    const int *side##_counts, const int *side##_offsets, ompi_datatype_t *const *side##_types,
#define TYPED(side) \
    SIDE(side, .counts = side##_counts, .offsets = side##_offsets, .types = side##_types)

#define WIDE_PARAMETERS(side) \
    const int *side##_counts, const MPI_Aint *side##_offsets, ompi_datatype_t *const *side##_types,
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

#define ROOTED_REDUCTION_PARAMETERS() REDUCTION_PARAMETERS(int, count) int root,
#define ROOTED_REDUCTION_FIELDS() REDUCTION_FIELDS(int, count) .root = root,

#define BROADCAST_PARAMETERS() void *buffer, int count, ompi_datatype_t *type, int root,
#define BROADCAST_FIELDS() \
    .send = {.buffer = buffer, .count = count, .type = type}, \
    .receive = {.buffer = buffer, .count = count, .type = type}, .root = root,

#define NO_DATA_PARAMETERS()
#define NO_DATA_FIELDS()

#define EACH_KIND(X) \
    X(ALLGATHER,            allgather,            EXCHANGE, (COUNTED, COUNTED)) \
    X(ALLGATHERV,           allgatherv,           EXCHANGE, (COUNTED, VECTOR)) \
    X(ALLREDUCE,            allreduce,            REDUCTION, (int, count)) \
    X(ALLTOALL,             alltoall,             EXCHANGE, (COUNTED, COUNTED)) \
    X(ALLTOALLV,            alltoallv,            EXCHANGE, (VECTOR, VECTOR)) \
    X(ALLTOALLW,            alltoallw,            EXCHANGE, (TYPED, TYPED)) \
    X(BARRIER,              barrier,              NO_DATA, ()) \
    X(BCAST,                bcast,                BROADCAST, ()) \
    X(EXSCAN,               exscan,               REDUCTION, (int, count)) \
    X(GATHER,               gather,               ROOTED, (COUNTED, COUNTED)) \
    X(GATHERV,              gatherv,              ROOTED, (COUNTED, VECTOR)) \
    X(REDUCE,               reduce,               ROOTED_REDUCTION, ()) \
    X(REDUCE_SCATTER,       reduce_scatter,       REDUCTION, (const int *, counts)) \
    X(REDUCE_SCATTER_BLOCK, reduce_scatter_block, REDUCTION, (int, count)) \
    X(SCAN,                 scan,                 REDUCTION, (int, count)) \
    X(SCATTER,              scatter,              ROOTED, (COUNTED, COUNTED)) \
    X(SCATTERV,             scatterv,             ROOTED, (VECTOR, COUNTED)) \
    X(NEIGHBOR_ALLGATHER,   neighbor_allgather,   EXCHANGE, (COUNTED, COUNTED)) \
    X(NEIGHBOR_ALLGATHERV,  neighbor_allgatherv,  EXCHANGE, (COUNTED, VECTOR)) \
    X(NEIGHBOR_ALLTOALL,    neighbor_alltoall,    EXCHANGE, (COUNTED, COUNTED)) \
    X(NEIGHBOR_ALLTOALLV,   neighbor_alltoallv,   EXCHANGE, (VECTOR, VECTOR)) \
    X(NEIGHBOR_ALLTOALLW,   neighbor_alltoallw,   EXCHANGE, (WIDE, WIDE))

#define CALL(its_kind, its_form, ...) \
    (struct call){.kind = its_kind, .form = its_form, .comm = comm, \
                  .module = (safebasic_module_t *)module, __VA_ARGS__}

/* NOLINTBEGIN(bugprone-macro-parentheses): `details` brings its own. */
#define DEFINE_ENTRIES(kind, name, shape, details) \
    static int safebasic_##name(shape##_PARAMETERS details ompi_communicator_t *comm, \
                                mca_coll_base_module_t *module) \
    { \
        ENTER(kind, BLOCKING, shape##_FIELDS details); \
    } \
    static int safebasic_i##name(shape##_PARAMETERS details ompi_communicator_t *comm, \
                                 ompi_request_t **request, mca_coll_base_module_t *module) \
    { \
        ENTER(kind, NONBLOCKING, .request = request, shape##_FIELDS details); \
    } \
    static int safebasic_##name##_init(shape##_PARAMETERS details ompi_communicator_t *comm, \
                                       ompi_info_t *info, ompi_request_t **request, \
                                       mca_coll_base_module_t *module) \
    { \
        REPAIR(kind, PERSISTENT, .info = info, .request = request, shape##_FIELDS details); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fails to compile unless the function has the type of the module's field. */
#define ENTRY(name) \
    _Generic(safebasic_##name, __typeof__(((mca_coll_base_module_t *)0)->coll_##name): \
             (hotfix_coll_function)safebasic_##name)
#define LIST_ENTRIES(kind, name, shape, details) \
    [kind] = {ENTRY(name), ENTRY(i##name), ENTRY(name##_init)},

#define LIST_NAME(kind, name, shape, details) [kind] = #name,

EACH_KIND(DEFINE_ENTRIES)

const hotfix_coll_function safebasic_entries[KIND_COUNT][FORM_COUNT] = {EACH_KIND(LIST_ENTRIES)};
const char *const safebasic_kind_names[KIND_COUNT] = {EACH_KIND(LIST_NAME)};
/* clang-format on */
