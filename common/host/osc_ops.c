#include "common/host/osc_ops.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

int copy_bytes(void *to, const void *from, size_t size)
{
    int status = OMPI_SUCCESS;
    for (size_t done = 0; done < size && status == OMPI_SUCCESS; done += INT_MAX)
        status = opal_datatype_copy_content_same_ddt(&MPI_BYTE->super,
                                                     (int32_t)MIN(size - done, INT_MAX),
                                                     (char *)to + done, (char *)from + done);
    return status;
}

static int copy_blocks(const struct buffer *to, const struct buffer *from)
{
    struct blocks in, out;
    int status = blocks_open(&in, from), out_status = blocks_open(&out, to);
    status = status == OMPI_SUCCESS ? out_status : status;
    for (size_t size; status == OMPI_SUCCESS && (size = MIN(in.size, out.size)) > 0;) {
        status =
            copy_bytes((char *)to->address + out.offset, (char *)from->address + in.offset, size);
        blocks_skip(&in, size);
        blocks_skip(&out, size);
    }
    blocks_close(&in);
    blocks_close(&out);
    return status;
}

int copy_buffer(const struct buffer *to, const struct buffer *from)
{
    if (buffer_bytes(from) == 0)
        return OMPI_SUCCESS;
    /* The host's copy would fill the rest of a larger buffer from its scratch memory. */
    if (buffer_bytes(to) != buffer_bytes(from))
        return copy_blocks(to, from);
    return ompi_datatype_sndrcv((void *)from->address, from->count, from->type, (void *)to->address,
                                to->count, to->type);
}

/* The types that some releases compare with the wrong signedness, and sound equivalents. */
static struct {
    ompi_datatype_t *type, *equivalent;
    bool is_signed, needed;
} signs[] = {{MPI_OFFSET, MPI_INT64_T, true, false},
             {MPI_UNSIGNED_LONG, MPI_UINT64_T, false, false}};

enum {
    SIGN_COUNT = sizeof signs / sizeof *signs
};

static void probe_signs(void)
{
    for (int i = 0; i < SIGN_COUNT; i++) {
        int64_t all_ones = -1, greater = 1;
        if (signs[i].type->super.size != sizeof greater)
            continue;
        ompi_op_reduce(MPI_MAX, &all_ones, &greater, 1, signs[i].type);
        signs[i].needed = (greater == 1) != signs[i].is_signed;
    }
}

ompi_datatype_t *type_comparable(ompi_datatype_t *element)
{
    for (int i = 0; i < SIGN_COUNT; i++)
        if (element == signs[i].type && signs[i].needed)
            return signs[i].equivalent;
    return element;
}

void op_apply(ompi_op_t *op, const void *in, void *in_out, int count, ompi_datatype_t *element)
{
    ompi_op_reduce(op, (void *)in, in_out, count, type_comparable(element));
}

static void keep_least(void *in, void *in_out, int *count, ompi_datatype_t **element)
{
    op_apply(MPI_MIN, in, in_out, *count, *element);
}

static void keep_greatest(void *in, void *in_out, int *count, ompi_datatype_t **element)
{
    op_apply(MPI_MAX, in, in_out, *count, *element);
}

static void replace(void *in, void *in_out, int *count, ompi_datatype_t **element)
{
    copy_buffer(&(struct buffer){(intptr_t)in_out, *count, *element},
                &(struct buffer){(intptr_t)in, *count, *element});
}

static ompi_op_t disguises[OMPI_OP_NUM_OF_TYPES] = {
    [OMPI_OP_MIN] = {.o_func.c_fn = keep_least},
    [OMPI_OP_MAX] = {.o_func.c_fn = keep_greatest},
    [OMPI_OP_REPLACE] = {.o_func.c_fn = replace},
};

/* osc/ucx knows an operation by its address, and osc/rdma by its op_type. */
void op_prepare_disguises(void)
{
    ompi_op_t *const computing[] = {MPI_SUM, MPI_PROD, MPI_LAND, MPI_BAND,   MPI_LOR,
                                    MPI_BOR, MPI_LXOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
    for (size_t i = 0; i < sizeof computing / sizeof *computing; i++) {
        ompi_op_t *disguise = &disguises[computing[i]->op_type];
        *disguise = *computing[i];
        disguise->op_type = OMPI_OP_NULL;
    }
    probe_signs();
}

ompi_op_t *op_disguised(ompi_op_t *op)
{
    return op->op_type == OMPI_OP_NULL ? op : &disguises[op->op_type];
}

static _Thread_local struct element_step next_step;

static void take_step(void *in, void *in_out, int *count, ompi_datatype_t **carrier)
{
    struct element_step step = next_step;
    (void)carrier;
    bool replaces = step.op == MPI_REPLACE;
    if (step.compare) {
        /* Both may be on a GPU. */
        char expected[2 * sizeof(long double)], found[sizeof expected];
        size_t size = MIN(step.element->super.size, sizeof expected);
        copy_bytes(expected, step.compare, size);
        copy_bytes(found, in_out, size);
        replaces = memcmp(expected, found, size) == 0;
    }
    if (step.result)
        replace(in_out, step.result, count, &step.element);
    if (replaces)
        replace(in, in_out, count, &step.element);
    else if (!step.compare && step.op != MPI_NO_OP)
        op_apply(step.op, in, in_out, *count, step.element);
}

ompi_op_t *op_for_step(const struct element_step *step)
{
    static ompi_op_t stepping = {.o_func.c_fn = take_step};
    next_step = *step;
    return &stepping;
}
