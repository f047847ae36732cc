/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/osc_ops.h"

#include "common/state.h"

#include <limits.h>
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

struct miscompared_type miscompared_types[2];

/* To try the operations would reach the hook's fixes, which a target may lack. */
void type_find_miscompared(void)
{
    if (sizeof(MPI_Offset) == sizeof(int64_t))
        miscompared_types[0] = (struct miscompared_type){MPI_OFFSET, MPI_INT64_T};
    if (sizeof(long) == sizeof(uint64_t) && hotfix_in(hotfix->needed, FIX_unsigned_long_order))
        miscompared_types[1] = (struct miscompared_type){MPI_UNSIGNED_LONG, MPI_UINT64_T};
}

ompi_datatype_t *type_comparable(ompi_datatype_t *element)
{
    for (int i = 0; i < 2; i++)
        if (element == miscompared_types[i].type)
            return miscompared_types[i].equivalent;
    return element;
}

void op_apply(ompi_op_t *op, const void *in, void *in_out, int count, ompi_datatype_t *element)
{
    mca_coll_base_reduce_local(in, in_out, count, type_comparable(element), op, NULL);
}
