#include "common/host/pml_requests.h"

#include <string.h>

/* How ob1's record of one get ends. What comes before differs between the series. */
struct get_record_end {
    size_t size, remaining;
    mca_pml_base_recv_request_t *request;
    uint32_t retries;
    void *callback;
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

/* Every caller of btl_get in 4.1 and 5.0 passes an object as its callback's data, or NULL. */
mca_pml_base_recv_request_t *hotfix_receive_of_get(const void *callback_data, const void *local,
                                                   uint64_t remote, size_t size)
{
    const opal_class_t *class = callback_data ? ((opal_object_t *)callback_data)->obj_class : NULL;
    if (!class || class->cls_sizeof < sizeof(struct get_record_end) ||
        strcmp(class->cls_name, "mca_pml_ob1_rdma_frag_t") != 0)
        return NULL;
    const struct get_record_end *record =
        (const struct get_record_end *)((const char *)callback_data + class->cls_sizeof) - 1;
    bool recognised = record->size == size && record->local == local && record->remote == remote;
    return recognised ? record->request : NULL;
}
