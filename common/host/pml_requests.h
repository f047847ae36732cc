/* ob1's requests, and the two ways in which it moves a long message straight into the receive
 * buffer. A request holds a convertor, whose size depends on CUDA support. */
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

/* Whether the convertor is all that differs between the host's requests and the headers'. */
bool hotfix_requests_match(void);

/* The receive for which ob1 calls btl_get with these arguments, or NULL if it is another caller. */
mca_pml_base_recv_request_t *hotfix_receive_of_get(const void *callback_data, const void *local,
                                                   uint64_t remote, size_t size);

/* The control message with which a receiver asks the sender to put a part of the message. */
enum {
    HOTFIX_TAG_PUT_ORDER = MCA_BTL_TAG_PML + 8
};

struct hotfix_put_order {
    uint8_t tag, flags;
    opal_ptr_t send_request, fragment, receive_request;
    uint64_t offset;
    opal_ptr_t destination;
    uint64_t size;
};

#endif
