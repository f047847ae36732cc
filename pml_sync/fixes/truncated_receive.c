/* SPDX-License-Identifier: BSD-3-Clause */
/* ob1 moves a long message straight into the receive buffer, by a get
 * (mca_pml_ob1_recv_request_progress_rget) or by asking the sender for a put
 * (mca_pml_ob1_recv_request_ack), and takes the length from the message alone. If the buffer is
 * shorter, what lies behind it is overwritten. We step in at the btl, where the receive is known
 * and the protocol is chosen, so a message that fits travels as on stock. ob1 itself reports the
 * truncation.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "common/host/patch.h"
#include "common/host/pml_requests.h"
#include "opal/mca/btl/base/base.h"
#include "pml_sync/lib/descriptor.h"

typedef struct mca_btl_base_endpoint_t endpoint_t;

static struct btl_function *next_gets, *next_sends;

static size_t capacity(mca_pml_base_recv_request_t *receive)
{
    mca_pml_base_request_t *base = &receive->req_base;
    return HOTFIX_REQUEST_FIELD(base, req_count) * base->req_datatype->super.size;
}

static bool is_truncated(mca_pml_base_recv_request_t *receive)
{
    return OPAL_UNLIKELY(HOTFIX_REQUEST_FIELD(receive, req_bytes_packed) > capacity(receive));
}

/* Returns whether to repair it. */
RARELY_CALLED static bool meet_overflow(mca_pml_base_recv_request_t *receive)
{
    RECORD_FINDING(FIX_truncated_receive, HOTFIX_HIT, "a message of %zu bytes for a buffer of %zu",
                   HOTFIX_REQUEST_FIELD(receive, req_bytes_packed), capacity(receive));
    return count_repair(FIX_truncated_receive);
}

/* ob1's class is private, so this shows only in the first transfer. */
RARELY_CALLED static void meet_unknown_layout(void)
{
    hotfix_stand_down(FIX_truncated_receive,
                      "this ob1's records of gets and puts have an unknown layout");
}

static size_t bytes_to_get(const struct hotfix_transfer *transfer)
{
    mca_pml_base_recv_request_t *receive = transfer->request;
    if (!is_truncated(receive))
        return transfer->size;
    const opal_convertor_t *convertor = &receive->req_base.req_convertor;
    unsigned char *end = convertor->pBaseBuf + convertor->pDesc->true_lb + capacity(receive);
    size_t room = (size_t)(end - (unsigned char *)transfer->local);
    return room < transfer->size && meet_overflow(receive) ? room : transfer->size;
}

/* ob1 counts the bytes that it asked for, so both sides finish although we fetch fewer. Every
 * caller of btl_get in 4.1 and 5.0 passes an object as `data`, or NULL. */
static int get_what_fits(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local,
                         uint64_t remote, mca_btl_base_registration_handle_t *local_handle,
                         mca_btl_base_registration_handle_t *remote_handle, size_t size, int flags,
                         int order, mca_btl_base_rdma_completion_fn_t done, void *context,
                         void *data)
{
    const struct hotfix_transfer *transfer = hotfix_transfer_of(data);
    size_t fitting = size;
    if (transfer && transfer->size == size && transfer->local == local &&
        transfer->remote == remote)
        fitting = bytes_to_get(transfer);
    else if (transfer)
        meet_unknown_layout();
    if (fitting == 0 && size != 0) {
        done(btl, endpoint, local, local_handle, context, data, OPAL_SUCCESS);
        return OPAL_SUCCESS;
    }
    mca_btl_base_module_get_fn_t get = next_for(next_gets, btl);
    return get(btl, endpoint, local, remote, local_handle, remote_handle, fitting, flags, order,
               done, context, data);
}

static int pass_on(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                   mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    mca_btl_base_module_send_fn_t send = next_for(next_sends, btl);
    return send(btl, endpoint, descriptor, tag);
}

/* ob1 asks for puts only into contiguous host memory, so that bytes describe the buffer. */
static void describe_buffer(opal_convertor_t *convertor, void *start, size_t size)
{
    opal_convertor_prepare_for_recv(convertor, &ompi_mpi_byte.dt.super, size, start);
}

static int order_fragments(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                           mca_btl_base_descriptor_t *descriptor,
                           const struct hotfix_put_order *put)
{
    const struct hotfix_fragment_order order = {.tag = HOTFIX_TAG_FRAGMENT_ORDER,
                                                .flags = HOTFIX_FLAG_NO_PUTS,
                                                .send_request = put->send_request,
                                                .receive_request = put->receive_request};
    mca_btl_base_segment_t *segment = descriptor->des_segments;
    HOTFIX_WRITE(*(struct hotfix_fragment_order *)segment->seg_addr.pval, order);
    HOTFIX_WRITE(segment->seg_len, sizeof order);
    return pass_on(btl, endpoint, descriptor, HOTFIX_TAG_FRAGMENT_ORDER);
}

/* A put cannot be shortened, since the sender counts its bytes. So we withdraw ob1's orders for
 * puts, which it gives in one go, and with the last ask for the message in fragments, which ob1
 * unpacks as far as they fit. Until then the convertor spans the message, or ob1 loses count. */
static int withdraw(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                    mca_btl_base_descriptor_t *descriptor, const struct hotfix_put_order *order)
{
    mca_pml_base_recv_request_t *receive = order->receive_request.pval;
    opal_convertor_t *convertor = &receive->req_base.req_convertor;
    size_t length = HOTFIX_REQUEST_FIELD(receive, req_bytes_packed);
    char *start = (char *)order->destination.pval - order->offset;
    int status = OPAL_SUCCESS;
    if (order->offset + order->size < length) {
        describe_buffer(convertor, start, length);
        btl->btl_free(btl, descriptor);
    } else {
        describe_buffer(convertor, start, capacity(receive));
        status = order_fragments(btl, endpoint, descriptor, order);
    }
    /* The put ends with no bytes, as it does when the sender cannot put. */
    if (status >= 0)
        hotfix_transfer_of(order->transfer.pval)->finish(order->transfer.pval, 0);
    else
        describe_buffer(convertor, start, length); /* ob1 will give this order again */
    return status;
}

static bool is_recorded_as_expected(const struct hotfix_put_order *order)
{
    const struct hotfix_transfer *transfer = hotfix_transfer_of(order->transfer.pval);
    return transfer && transfer->size == order->size && transfer->offset == order->offset &&
           transfer->local == order->destination.pval &&
           transfer->request == order->receive_request.pval;
}

/* A first order without flags follows an eager part, and ob1 keeps such puts within the buffer.
 * A convertor that spans more than the buffer shows that earlier orders were withdrawn. */
RARELY_CALLED static int send_truncated_order(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                                              mca_btl_base_descriptor_t *descriptor)
{
    struct hotfix_put_order order;
    memcpy(&order, descriptor->des_segments->seg_addr.pval, sizeof order);
    mca_pml_base_recv_request_t *receive = order.receive_request.pval;
    if (!is_recorded_as_expected(&order))
        meet_unknown_layout();
    else if (order.flags ? meet_overflow(receive)
                         : receive->req_base.req_convertor.local_size > capacity(receive))
        return withdraw(btl, endpoint, descriptor, &order);
    return pass_on(btl, endpoint, descriptor, HOTFIX_TAG_PUT_ORDER);
}

static int send_what_fits(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                          mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    if (tag != HOTFIX_TAG_PUT_ORDER)
        return pass_on(btl, endpoint, descriptor, tag);
    const struct hotfix_put_order *order = descriptor->des_segments->seg_addr.pval;
    return is_truncated(order->receive_request.pval)
               ? send_truncated_order(btl, endpoint, descriptor)
               : pass_on(btl, endpoint, descriptor, tag);
}

static bool can_get(const mca_btl_base_module_t *btl)
{
    return btl->btl_get && (btl->btl_flags & MCA_BTL_FLAGS_GET);
}

static bool can_only_put(const mca_btl_base_module_t *btl)
{
    return !can_get(btl) && btl->btl_put && (btl->btl_flags & MCA_BTL_FLAGS_PUT);
}

static const char *arm(void)
{
    /* For such a put, ob1 has registered too much before we see the order. */
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t)
        if (can_only_put(selected->btl_module) && selected->btl_module->btl_register_mem)
            return "a btl can only put, and only into registered memory";
    return hotfix_check_requests();
}

static const struct pml_hook hooks[] = {
    {BTL_HOOK(btl_get, can_get, next_gets, get_what_fits, get_what_fits)},
    {BTL_HOOK(btl_send, can_only_put, next_sends, send_what_fits, send_what_fits)},
    {0}};

const struct pml_fix truncated_receive_fix = {
    {FIX_truncated_receive, .arm = arm, .reads = READS_DATATYPES | READS_REQUESTS},
    .components = PML_OB1,
    .hooks = hooks};
