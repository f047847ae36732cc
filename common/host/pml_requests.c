/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/pml_requests.h"

#include <string.h>

const char *hotfix_check_requests(void)
{
    size_t shift = (size_t)hotfix_request_shift();
    bool match =
        mca_pml_base_send_request_t_class.cls_sizeof ==
            sizeof(mca_pml_base_send_request_t) + shift &&
        mca_pml_base_recv_request_t_class.cls_sizeof == sizeof(mca_pml_base_recv_request_t) + shift;
    return match ? NULL : "this Open MPI's send or receive requests have an unknown size";
}

const struct hotfix_transfer *hotfix_transfer_of(const opal_object_t *object)
{
    const opal_class_t *class = object ? object->obj_class : NULL;
    if (!class || class->cls_sizeof < sizeof(struct hotfix_transfer) ||
        strcmp(class->cls_name, "mca_pml_ob1_rdma_frag_t") != 0)
        return NULL;
    return (const struct hotfix_transfer *)((const char *)object + class->cls_sizeof) - 1;
}
