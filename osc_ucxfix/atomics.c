/* Stock gives the network's integer atomics what they cannot do:
 * - osc/ucx adds floating-point numbers as integers, and on 4.1 ignores UCX's refusal of a size or
 *   an alignment;
 * - osc/rdma asks for logical operations that the transport lacks, compares unsigned numbers as
 *   signed, loses 64-bit bitwise operations on 5.0, and on 4.1 takes complex numbers for integers;
 * - the host's own minimum and maximum get the sign of MPI_OFFSET or MPI_UNSIGNED_LONG wrong;
 * - osc/rdma of 4.1.1 to 4.1.4 sends a compare-and-swap on shared memory to the network.
 *
 * These take stock's other path, under the accumulate lock that its network atomics hold too. */
#include "common/host/osc_host.h"
#include "common/host/osc_ops.h"
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/ordinary.h"

static int pass_as_accumulate(struct window *window, struct operation swap)
{
    const struct element_step step = {.element = swap.target.type,
                                      .compare = swap.compare,
                                      .result = (void *)swap.result.address};
    swap.kind = ACCUMULATE;
    swap.op = op_for_step(&step);
    swap.result.count = 0;
    return repair_hinted(window, &swap);
}

static int repair_swap(struct window *window, const struct operation *swap)
{
    if (window->win->w_acc_ops > OMPI_WIN_ACCUMULATE_OPS_SAME_OP &&
        window_has(window, FIX_rdma_swap_lock))
        hotfix_count(FIX_rdma_swap_lock);
    if (HOST_IS_4_1 && window->component == STOCK_UCX && !fits_network(window, &swap->target) &&
        window_has(window, FIX_rma_atomic_types)) {
        hotfix_count(FIX_rma_atomic_types);
        return pass_as_accumulate(window, *swap);
    }
    if (window->component == STOCK_RDMA && window_has(window, FIX_rdma_swap_local) &&
        (window->win->w_flavor == MPI_WIN_FLAVOR_ALLOCATE || swap->rank == window->rank)) {
        hotfix_count(FIX_rdma_swap_local);
        return pass_as_accumulate(window, *swap);
    }
    return repair_hinted(window, swap);
}

static bool ucx_adds_wrongly(const struct window *window, const struct operation *operation)
{
    const ompi_datatype_t *type = operation->target.type;
    if (operation->op != MPI_SUM || (operation->kind != FETCH_AND_OP && !window->single_intrinsic))
        return false;
    return ompi_datatype_is_predefined(type) && type_is_real_or_complex(type) &&
           (HOST_IS_4_1 || (type != MPI_FLOAT && type != MPI_DOUBLE));
}

static bool is_wide_unsigned(const ompi_datatype_t *type)
{
    return type == MPI_UNSIGNED || type == MPI_UNSIGNED_LONG || type == MPI_UNSIGNED_LONG_LONG ||
           type == MPI_UINT32_T || type == MPI_UINT64_T;
}

bool rdma_computes_wrongly(const struct operation *operation)
{
    const ompi_op_t *op = operation->op;
    if (op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR)
        return true;
    if (op == MPI_BAND || op == MPI_BOR || op == MPI_BXOR)
        return !HOST_IS_4_1 && type_element(operation->target.type)->super.size == 8;
    if (compares(op))
        return is_wide_unsigned(type_element(operation->target.type));
    return HOST_IS_4_1 && op == MPI_SUM && type_is_complex(type_element(operation->target.type));
}

static bool computes_wrongly(const struct window *window, const struct operation *operation)
{
    bool in_memory = is_in_memory(window, operation->rank);
    if (window->component == STOCK_PT2PT && !in_memory)
        return false;
    if (compares(operation->op) && type_is_miscompared(type_element(operation->target.type)))
        return true;
    if (window->component == STOCK_UCX)
        return ucx_adds_wrongly(window, operation);
    return !in_memory && rdma_computes_wrongly(operation);
}

/* Early osc/rdma leaks a buffer when it finds that the network cannot do an accumulate, but not if
 * that fetches. It has fetched by the time that it returns. */
static int pass_without_leak(struct window *window, struct operation operation)
{
    _Alignas(max_align_t) char unwanted[ONE_FRAGMENT];
    const struct buffer *target = &operation.target;
    if (is_early_rdma(window) && operation.kind == ACCUMULATE && !is_derived(&operation.origin) &&
        !is_derived(target) && buffer_bytes(target) <= sizeof unwanted) {
        operation.kind = GET_ACCUMULATE;
        operation.result = (struct buffer){(intptr_t)unwanted, target->count, target->type};
    }
    return repair_hinted(window, &operation);
}

int repair_atomics(struct window *window, const struct operation *operation)
{
    if (operation->kind == COMPARE_AND_SWAP)
        return repair_swap(window, operation);
    if (!operation->op || !window_has(window, FIX_rma_atomic_types))
        return repair_hinted(window, operation);

    bool refused = HOST_IS_4_1 && window->component == STOCK_UCX &&
                   operation->kind == FETCH_AND_OP && !fits_network(window, &operation->target);
    bool wrong = computes_wrongly(window, operation);
    if (!refused && !wrong)
        return repair_hinted(window, operation);

    hotfix_count(FIX_rma_atomic_types);
    struct operation locked = *operation;
    if (refused)
        locked.kind = GET_ACCUMULATE;
    if (refused && locked.op == MPI_REPLACE)
        return pass_fetch_first(window, &locked);
    if (wrong)
        locked.op = op_disguised(locked.op);
    return pass_without_leak(window, locked);
}
