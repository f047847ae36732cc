/* ob1 moves a long message straight into the receive buffer, by a get or by asking the sender for
 * a put, and takes the length from the message alone. If the buffer is shorter, what lies behind
 * it is overwritten. We step in at the btl, where the receive is known and the protocol is chosen,
 * so a message that fits travels as on stock. ob1 itself reports the truncation. */
#include "common/host/pml_requests.h"
#include "opal/mca/btl/base/base.h"
#include "pml_sync/fixes.h"

#include <stdlib.h>

typedef struct mca_btl_base_endpoint_t endpoint_t;

/* Kept from one session to the next, as some modules are. */
static struct stock_module {
    const mca_btl_base_module_t *btl;
    mca_btl_base_module_get_fn_t get;
    mca_btl_base_module_send_fn_t send;
} * stock_modules;
static size_t stock_module_count;

static struct stock_module *stock(const mca_btl_base_module_t *btl)
{
    for (size_t i = 0; i < stock_module_count; i++)
        if (stock_modules[i].btl == btl)
            return &stock_modules[i];
    return NULL;
}

static size_t capacity(mca_pml_base_recv_request_t *receive)
{
    mca_pml_base_request_t *base = &receive->req_base;
    return HOTFIX_REQUEST_FIELD(base, req_count) * base->req_datatype->super.size;
}

static bool is_truncated(mca_pml_base_recv_request_t *receive)
{
    return OPAL_UNLIKELY(HOTFIX_REQUEST_FIELD(receive, req_bytes_packed) > capacity(receive));
}

/* ob1 counts the bytes that it asked for, so both sides finish although we fetch fewer. */
static int get(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local, uint64_t remote,
               mca_btl_base_registration_handle_t *local_handle,
               mca_btl_base_registration_handle_t *remote_handle, size_t size, int flags, int order,
               mca_btl_base_rdma_completion_fn_t done, void *context, void *data)
{
    mca_pml_base_recv_request_t *receive = hotfix_receive_of_get(data, local, remote, size);
    if (receive && is_truncated(receive)) {
        const opal_convertor_t *convertor = &receive->req_base.req_convertor;
        unsigned char *end = convertor->pBaseBuf + convertor->pDesc->true_lb + capacity(receive);
        size_t room = (size_t)(end - (unsigned char *)local);
        size = size < room ? size : room;
        hotfix_count(FIX_truncated_receive);
        if (size == 0) {
            done(btl, endpoint, local, local_handle, context, data, OPAL_SUCCESS);
            return OPAL_SUCCESS;
        }
    }
    return stock(btl)->get(btl, endpoint, local, remote, local_handle, remote_handle, size, flags,
                           order, done, context, data);
}

/* ob1 asks for puts only into contiguous host memory, so that bytes describe the buffer. */
static void describe_buffer(opal_convertor_t *convertor, void *start, size_t size)
{
    opal_convertor_prepare_for_recv(convertor, &ompi_mpi_byte.dt.super, size, start);
}

/* A put cannot be shortened, since the sender counts its bytes. So we withdraw ob1's orders for
 * puts, which it gives in one go, and with the last ask for the message in fragments, which ob1
 * unpacks as far as they fit. Until then the convertor spans the message, or ob1 loses count. */
static int withdraw(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                    mca_btl_base_descriptor_t *descriptor, struct hotfix_put_order order)
{
    mca_pml_base_recv_request_t *receive = order.receive_request.pval;
    opal_convertor_t *convertor = &receive->req_base.req_convertor;
    size_t length = HOTFIX_REQUEST_FIELD(receive, req_bytes_packed);
    char *start = (char *)order.destination.pval - order.offset;
    int status = OPAL_SUCCESS;
    if (order.offset + order.size < length) {
        describe_buffer(convertor, start, length);
        btl->btl_free(btl, descriptor);
    } else {
        hotfix_count(FIX_truncated_receive);
        describe_buffer(convertor, start, capacity(receive));
        hotfix_order_fragments_instead(descriptor);
        status = stock(btl)->send(btl, endpoint, descriptor, HOTFIX_TAG_FRAGMENT_ORDER);
    }
    if (status >= 0)
        hotfix_end_put_order(&order);
    else
        describe_buffer(convertor, start, length); /* ob1 will give this order again */
    return status;
}

/* A first order without flags follows an eager part, and ob1 keeps such puts within the buffer. */
static bool would_overflow(const struct hotfix_put_order *order)
{
    mca_pml_base_recv_request_t *receive = order->receive_request.pval;
    return is_truncated(receive) && hotfix_put_order_is_recognised(order) &&
           (order->flags || receive->req_base.req_convertor.local_size > capacity(receive));
}

static int send_fragment(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                         mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    const struct hotfix_put_order *order = descriptor->des_segments->seg_addr.pval;
    if (tag == HOTFIX_TAG_PUT_ORDER && would_overflow(order))
        return withdraw(btl, endpoint, descriptor, *order);
    return stock(btl)->send(btl, endpoint, descriptor, tag);
}

static void guard(mca_btl_base_module_t *btl)
{
    struct stock_module *entry = stock(btl);
    if (!entry) {
        entry = realloc(stock_modules, (stock_module_count + 1) * sizeof *entry);
        if (!entry)
            return;
        stock_modules = entry;
        entry += stock_module_count++;
        entry->btl = btl;
    }
    /* For a put into registered memory, ob1 has registered too much before we see the order. */
    if (btl->btl_get && (btl->btl_flags & MCA_BTL_FLAGS_GET))
        INTERPOSE(btl->btl_get, entry->get, get);
    else if (btl->btl_put && (btl->btl_flags & MCA_BTL_FLAGS_PUT) && !btl->btl_register_mem)
        INTERPOSE(btl->btl_send, entry->send, send_fragment);
}

void truncation_start(void)
{
    if (!hotfix_is_on(FIX_truncated_receive) || !hotfix_requests_match())
        return;
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t)
        guard(selected->btl_module);
}
