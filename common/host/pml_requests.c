#include "common/host/pml_requests.h"

#include <string.h>

/* How ob1's record of one get or put ends. What comes before differs between the series. */
struct record_end {
    size_t size, remaining;
    mca_pml_base_recv_request_t *request;
    uint32_t retries;
    void (*callback)(void *record, int64_t size);
    uint64_t offset;
    void *local, *local_handle;
    uint64_t remote;
    uint8_t remote_handle[MCA_BTL_REG_HANDLE_MAX_SIZE];
};

bool hotfix_requests_match(void)
{
    ptrdiff_t shift = hotfix_request_shift();
    return mca_pml_base_send_request_t_class.cls_sizeof ==
               sizeof(mca_pml_base_send_request_t) + (size_t)shift &&
           mca_pml_base_recv_request_t_class.cls_sizeof ==
               sizeof(mca_pml_base_recv_request_t) + (size_t)shift;
}

static const struct record_end *end_of_record(const opal_object_t *object)
{
    const opal_class_t *class = object ? object->obj_class : NULL;
    if (!class || class->cls_sizeof < sizeof(struct record_end) ||
        strcmp(class->cls_name, "mca_pml_ob1_rdma_frag_t") != 0)
        return NULL;
    return (const struct record_end *)((const char *)object + class->cls_sizeof) - 1;
}

/* Every caller of btl_get in 4.1 and 5.0 passes an object as its callback's data, or NULL. */
mca_pml_base_recv_request_t *hotfix_receive_of_get(const void *callback_data, const void *local,
                                                   uint64_t remote, size_t size)
{
    const struct record_end *record = end_of_record(callback_data);
    bool recognised =
        record && record->size == size && record->local == local && record->remote == remote;
    return recognised ? record->request : NULL;
}

bool hotfix_put_order_is_recognised(const struct hotfix_put_order *order)
{
    const struct record_end *record = end_of_record(order->fragment.pval);
    return record && record->size == order->size && record->offset == order->offset &&
           record->local == order->destination.pval &&
           record->request == order->receive_request.pval;
}

void hotfix_end_put_order(const struct hotfix_put_order *order)
{
    end_of_record(order->fragment.pval)->callback(order->fragment.pval, 0);
}

void hotfix_order_fragments_instead(mca_btl_base_descriptor_t *descriptor)
{
    enum {
        NO_PUTS = 0x10 /* which also makes the sender keep only a few fragments in flight */
    };
    mca_btl_base_segment_t *segment = descriptor->des_segments;
    const struct hotfix_put_order *put = segment->seg_addr.pval;
    struct {
        uint8_t tag, flags;
        opal_ptr_t send_request, receive_request;
        uint64_t offset, size; /* a size of 0 stands for all */
    } order = {HOTFIX_TAG_FRAGMENT_ORDER, NO_PUTS, put->send_request, put->receive_request, 0, 0};
    memcpy(segment->seg_addr.pval, &order, sizeof order);
    segment->seg_len = sizeof order;
}
