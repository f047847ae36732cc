/* SPDX-License-Identifier: BSD-3-Clause */
/* With PRETEND_GPU set, UCP claims to support a GPU's memory, as it does on a node that has one. */
#include <dlfcn.h>
#include <stdlib.h>
#include <ucp/api/ucp.h>

__attribute__((visibility("default"))) ucs_status_t ucp_context_query(ucp_context_h context_p,
                                                                      ucp_context_attr_t *attr)
{
    __typeof__(ucp_context_query) *real =
        dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_context_query");
    ucs_status_t status = real(context_p, attr);
    if (getenv("PRETEND_GPU") && (attr->field_mask & UCP_ATTR_FIELD_MEMORY_TYPES))
        attr->memory_types |= UCS_BIT(UCS_MEMORY_TYPE_CUDA);
    return status;
}
