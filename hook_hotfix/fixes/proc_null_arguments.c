/* SPDX-License-Identifier: BSD-3-Clause */
/* The bindings of MPI_Bcast and MPI_Reduce check arguments that an intercommunicator ignores: all
 * of them at MPI_PROC_NULL, and the receive buffer of a rank whose number equals the root's.
 * MPI_Reduce_init also rejects one address for two empty buffers. We pass others in their place.
 *
 * The blocking and nonblocking calls are redirected only once the process has an
 * intercommunicator, so that other jobs do not pay for the test.
 *
 * Upstream: no report found. */
#include "hook_hotfix/lib/arguments.h"
#include "hook_hotfix/lib/bindings.h"

#include <stdatomic.h>

static __typeof__(&IN_WIDTH(MPI_Bcast)) next_bcast;
static __typeof__(&IN_WIDTH(MPI_Ibcast)) next_ibcast;
static __typeof__(&IN_WIDTH(HOTFIX_PERSISTENT(Bcast))) next_bcast_init;
static __typeof__(&IN_WIDTH(MPI_Reduce)) next_reduce;
static __typeof__(&IN_WIDTH(MPI_Ireduce)) next_ireduce;
static __typeof__(&IN_WIDTH(HOTFIX_PERSISTENT(Reduce))) next_reduce_init;
static mca_pml_base_module_add_comm_fn_t next_add_comm;
static atomic_bool has_intercomm;

struct operands {
    const void *out;
    void *in;
    binding_count_t count;
    MPI_Datatype type;
    MPI_Op op;
};

/* A handle that points nowhere cannot be told from a real one, so all are replaced. A valid count
 * stays, since with 0 the call takes no tag on any rank. */
RARELY_CALLED static struct operands for_idle_rank(struct operands given)
{
    bool is_rejected = given.out == MPI_IN_PLACE || given.count < 0 || !given.type ||
                       given.type == MPI_DATATYPE_NULL || !given.op || given.op == MPI_OP_NULL;
    RECORD_FINDING(FIX_proc_null_arguments,
                   is_rejected && ompi_mpi_param_check ? HOTFIX_HIT : HOTFIX_SOUND,
                   "an unset argument at MPI_PROC_NULL");
    if (!count_repair(FIX_proc_null_arguments))
        return given;
    return (struct operands){empty_array(), empty_array(), given.count != 0, MPI_BYTE, MPI_BOR};
}

static inline struct operands of_broadcast(void *buffer, binding_count_t count, MPI_Datatype type,
                                           int root)
{
    struct operands given = {buffer, buffer, count, type, MPI_BOR};
    return root == MPI_PROC_NULL ? for_idle_rank(given) : given;
}

RARELY_CALLED static struct operands with_two_buffers(struct operands given, int root,
                                                      MPI_Comm comm, bool is_persistent)
{
    if (ompi_comm_invalid(comm) || root != comm->c_my_rank || given.out == MPI_IN_PLACE)
        return given;
    /* The other forms accept one address for no elements. */
    bool is_rejected = given.count == 0 ? is_persistent : OMPI_COMM_IS_INTER(comm);
    if (is_rejected && repairs_rejection(FIX_proc_null_arguments, "an unused receive buffer"))
        given.in = empty_array();
    return given;
}

static inline struct operands of_reduction(struct operands given, int root, MPI_Comm comm,
                                           bool is_persistent)
{
    if (root == MPI_PROC_NULL)
        return for_idle_rank(given);
    return given.out == given.in ? with_two_buffers(given, root, comm, is_persistent) : given;
}

static int bcast(void *buffer, binding_count_t count, MPI_Datatype type, int root, MPI_Comm comm)
{
    struct operands use = of_broadcast(buffer, count, type, root);
    return next_bcast(use.in, use.count, use.type, root, comm);
}

static int ibcast(void *buffer, binding_count_t count, MPI_Datatype type, int root, MPI_Comm comm,
                  MPI_Request *request)
{
    struct operands use = of_broadcast(buffer, count, type, root);
    return next_ibcast(use.in, use.count, use.type, root, comm, request);
}

static int bcast_init(void *buffer, binding_count_t count, MPI_Datatype type, int root,
                      MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    struct operands use = of_broadcast(buffer, count, type, root);
    return next_bcast_init(use.in, use.count, use.type, root, comm, info, request);
}

static int reduce(const void *out, void *in, binding_count_t count, MPI_Datatype type, MPI_Op op,
                  int root, MPI_Comm comm)
{
    struct operands use =
        of_reduction((struct operands){out, in, count, type, op}, root, comm, false);
    return next_reduce(use.out, use.in, use.count, use.type, use.op, root, comm);
}

static int ireduce(const void *out, void *in, binding_count_t count, MPI_Datatype type, MPI_Op op,
                   int root, MPI_Comm comm, MPI_Request *request)
{
    struct operands use =
        of_reduction((struct operands){out, in, count, type, op}, root, comm, false);
    return next_ireduce(use.out, use.in, use.count, use.type, use.op, root, comm, request);
}

static int reduce_init(const void *out, void *in, binding_count_t count, MPI_Datatype type,
                       MPI_Op op, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    struct operands use =
        of_reduction((struct operands){out, in, count, type, op}, root, comm, true);
    return next_reduce_init(use.out, use.in, use.count, use.type, use.op, root, comm, info,
                            request);
}

static const struct library_hook frequent_calls[] = {
    {COUNTED_HOOK(MPI_Bcast, next_bcast, bcast)},
    {COUNTED_HOOK(MPI_Ibcast, next_ibcast, ibcast)},
    {COUNTED_HOOK(MPI_Reduce, next_reduce, reduce)},
    {COUNTED_HOOK(MPI_Ireduce, next_ireduce, ireduce)},
    {0}};

static int add_comm(ompi_communicator_t *comm)
{
    if (OMPI_COMM_IS_INTER(comm) && !atomic_exchange(&has_intercomm, true) &&
        !redirect_more_bindings(frequent_calls))
        hotfix_stand_down(FIX_proc_null_arguments,
                          "the system does not let the program's calls of MPI be redirected");
    return next_add_comm(comm);
}

static void disarm(void)
{
    has_intercomm = false;
}

const struct library_fix IN_WIDTH(proc_null_arguments_fix) = {
    .base = {.id = FIX_proc_null_arguments, .disarm = disarm},
    .hooks = HOOKS({TABLE_HOOK(mca_pml.pml_add_comm, next_add_comm, add_comm)},
                   {PERSISTENT_HOOK(Bcast, next_bcast_init, bcast_init)},
                   {PERSISTENT_HOOK(Reduce, next_reduce_init, reduce_init)})};
