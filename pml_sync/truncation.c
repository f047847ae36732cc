/* ob1 moves a long message straight into the receive buffer, by a get or by asking the sender for
 * a put, and takes the length from the message alone. If the buffer is shorter, what lies behind
 * it is overwritten. We step in at the btl, where the receive is known and the protocol is chosen,
 * so a message that fits travels as on stock. ob1 itself reports the truncation. */
#include "common/host/pml_requests.h"
#include "opal/mca/btl/base/base.h"
#include "pml_sync/fixes.h"

#include <stdlib.h>
#include <string.h>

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

static size_t capacity(const mca_pml_base_recv_request_t *receive)
{
    return receive->req_base.req_convertor.local_size;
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

/* A put cannot be shortened, since the sender counts its bytes. It lands here instead. */
struct landing {
    void *buffer;
    size_t capacity;
    ompi_request_complete_fn_t callback;
    void *callback_data;
    unsigned char bytes[];
};

/* ob1 asks for puts only into contiguous host memory. */
static int leave_landing(ompi_request_t *request)
{
    struct landing *landing = request->req_complete_cb_data;
    ompi_request_complete_fn_t callback = landing->callback;
    if (landing->capacity)
        memcpy(landing->buffer, landing->bytes, landing->capacity);
    request->req_complete_cb_data = landing->callback_data;
    free(landing);
    return callback ? callback(request) : 0;
}

/* ob1 derives its later orders from the convertor, so only this first one needs rewriting. */
static bool divert_to_landing(mca_pml_base_recv_request_t *receive, struct hotfix_put_order *order)
{
    ompi_request_t *request = &receive->req_base.req_ompi;
    size_t length = HOTFIX_REQUEST_FIELD(receive, req_bytes_packed);
    struct landing *landing = malloc(sizeof *landing + length);
    if (!landing)
        return false;
    *landing = (struct landing){order->destination.pval, capacity(receive),
                                request->req_complete_cb, request->req_complete_cb_data};
    request->req_complete_cb_data = landing;
    request->req_complete_cb = leave_landing;
    opal_convertor_prepare_for_recv(&receive->req_base.req_convertor, &ompi_mpi_byte.dt.super,
                                    length, landing->bytes);
    order->destination.pval = landing->bytes;
    hotfix_count(FIX_truncated_receive);
    return true;
}

static int send_fragment(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                         mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    if (tag == HOTFIX_TAG_PUT_ORDER) {
        struct hotfix_put_order *order = descriptor->des_segments->seg_addr.pval;
        mca_pml_base_recv_request_t *receive = order->receive_request.pval;
        /* Puts that start later follow an eager part, and ob1 keeps those within the buffer. */
        if (order->offset == 0 && is_truncated(receive) && !divert_to_landing(receive, order))
            return OPAL_ERR_OUT_OF_RESOURCE;
    }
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
    /* A put into registered memory would need the landing registered too. */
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
