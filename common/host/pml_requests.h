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

/* The control messages with which a receiver asks the sender for the message in fragments, and to
 * put a part of it. An order for a put has flags only if it is the first answer to the sender. */
enum {
    HOTFIX_TAG_FRAGMENT_ORDER = MCA_BTL_TAG_PML + 4,
    HOTFIX_TAG_PUT_ORDER = MCA_BTL_TAG_PML + 8
};

struct hotfix_put_order {
    uint8_t tag, flags;
    opal_ptr_t send_request, fragment, receive_request;
    uint64_t offset;
    opal_ptr_t destination;
    uint64_t size;
};

/* Whether ob1's record of the order looks as hotfix_end_put_order needs it to. */
bool hotfix_put_order_is_recognised(const struct hotfix_put_order *order);

/* Tells ob1 that the put is over and has brought nothing, as a sender does that cannot put. */
void hotfix_end_put_order(const struct hotfix_put_order *order);

/* Turns the descriptor of an order for a put into one that asks for the whole message. */
void hotfix_order_fragments_instead(mca_btl_base_descriptor_t *descriptor);

#endif
