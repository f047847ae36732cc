/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/osc_packing.h"

#include "opal/util/arch.h"

int packer_open(struct packer *packer, const struct buffer *buffer, bool unpacks)
{
    *packer = (struct packer){opal_convertor_create((int32_t)opal_local_arch, 0), unpacks};
    if (!packer->convertor)
        return MPI_ERR_NO_MEM;
    return (unpacks ? opal_convertor_prepare_for_recv : opal_convertor_prepare_for_send)(
        packer->convertor, &buffer->type->super, (size_t)buffer->count, (void *)buffer->address);
}

void packer_close(struct packer *packer)
{
    if (packer->convertor)
        OBJ_RELEASE(packer->convertor);
}

int packer_move(struct packer *packer, void *packed, size_t bytes)
{
    struct iovec piece = {packed, bytes};
    uint32_t pieces = 1;
    size_t moved = bytes;
    int status = (packer->unpacks ? opal_convertor_unpack : opal_convertor_pack)(
        packer->convertor, &piece, &pieces, &moved);
    return status < 0 || moved != bytes ? MPI_ERR_TYPE : MPI_SUCCESS;
}
