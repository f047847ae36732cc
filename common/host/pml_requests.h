/* SPDX-License-Identifier: BSD-3-Clause */
/* ob1's requests. Each holds a convertor, whose size depends on CUDA support. */
#ifndef HOTFIX_HOST_PML_REQUESTS_H
#define HOTFIX_HOST_PML_REQUESTS_H

#include "common/host/headers.h"
#include "ompi/mca/pml/base/pml_base_recvreq.h"
#include "ompi/mca/pml/base/pml_base_sendreq.h"

/* For every field after req_convertor, and those that subclasses add. */
#define HOTFIX_REQUEST_FIELD(request, field) \
    (*(__typeof__((request)->field) *)((char *)&(request)->field + hotfix_request_shift()))

static inline ptrdiff_t hotfix_request_shift(void)
{
    return (ptrdiff_t)opal_convertor_t_class.cls_sizeof - (ptrdiff_t)sizeof(opal_convertor_t);
}

/* NULL if the convertor is all that differs between the host's requests and the headers'. Otherwise
 * it says what is wrong. */
const char *hotfix_check_requests(void);

/* The end of mca_pml_ob1_rdma_frag_t, which records one get or put (pml_ob1_rdmafrag.h, 4.1.4 and
 * 5.0.10). What comes before it differs between the series. */
struct hotfix_transfer {
    size_t size, remaining;
    mca_pml_base_recv_request_t *request;
    uint32_t retries;
    void (*finish)(void *record, int64_t size);
    uint64_t offset;
    void *local, *local_handle;
    uint64_t remote;
    uint8_t remote_handle[MCA_BTL_REG_HANDLE_MAX_SIZE];
};

/* NULL if `object` is NULL or of another class. Compare some fields before relying on the rest. */
const struct hotfix_transfer *hotfix_transfer_of(const opal_object_t *object);

#endif
