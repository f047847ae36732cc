#include "coll_safebasic/data.h"

#include "opal/util/arch.h"

/* The convertor's size varies, so the host makes it. */
static int convert(struct block block, char *packed, bool packing)
{
    size_t bytes = bytes_in(block);
    if (bytes == 0)
        return OMPI_SUCCESS;
    opal_convertor_t *convertor = opal_convertor_create((int32_t)opal_local_arch, 0);
    if (!convertor)
        return MPI_ERR_NO_MEM;
    struct iovec piece = {.iov_base = packed, .iov_len = bytes};
    uint32_t pieces = 1;
    int finished;
    if (packing) {
        opal_convertor_prepare_for_send(convertor, &block.type->super, block.count, block.address);
        finished = opal_convertor_pack(convertor, &piece, &pieces, &bytes);
    } else {
        opal_convertor_prepare_for_recv(convertor, &block.type->super, block.count, block.address);
        finished = opal_convertor_unpack(convertor, &piece, &pieces, &bytes);
    }
    OBJ_RELEASE(convertor);
    return finished == 1 ? OMPI_SUCCESS : MPI_ERR_INTERN;
}

int safebasic_pack(struct block from, char *packed)
{
    return convert(from, packed, true);
}

int safebasic_unpack(const char *packed, struct block to)
{
    return convert(to, (char *)packed, false);
}

void safebasic_combine(ompi_op_t *op, const char *left, struct block right)
{
    for (size_t done = 0; done < right.count;) {
        size_t count = right.count - done < INT_MAX ? right.count - done : INT_MAX;
        ptrdiff_t offset = (ptrdiff_t)done * extent_of(right.type);
        mca_coll_base_reduce_local(left + offset, right.address + offset, (int)count, right.type,
                                   op, NULL);
        done += count;
    }
}

int safebasic_define_type(ompi_datatype_t *type, size_t count, ompi_datatype_t *element,
                          ptrdiff_t offset, ptrdiff_t extent)
{
    opal_datatype_t *layout = &type->super;
    if (opal_datatype_create_desc(layout, (int32_t)element->super.desc.used + 2) != OPAL_SUCCESS ||
        opal_datatype_add(layout, &element->super, count, offset, extent_of(element)) !=
            OPAL_SUCCESS)
        return MPI_ERR_NO_MEM;
    opal_datatype_resize(layout, 0, extent);
    return opal_datatype_commit(layout);
}
