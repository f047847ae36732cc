/* UCP's functions, taken from the copy that osc/ucx has loaded. Linking libucp would install its
 * signal handlers and memory hooks at sites that have turned UCX off. */
#ifndef OSC_UCXFIX_OWN_UCP_LIBRARY_H
#define OSC_UCXFIX_OWN_UCP_LIBRARY_H

#include <stdbool.h>
#include <ucp/api/ucp.h>

/* All are in UCX 1.10 and later. */
#define UCP_FUNCTIONS(X)    \
    X(atomic_op_nbx)        \
    X(cleanup)              \
    X(config_read)          \
    X(config_release)       \
    X(context_query)        \
    X(ep_create)            \
    X(ep_flush_nbx)         \
    X(ep_rkey_unpack)       \
    X(get_nbx)              \
    X(init_version)         \
    X(mem_map)              \
    X(mem_query)            \
    X(mem_unmap)            \
    X(put_nbx)              \
    X(request_check_status) \
    X(request_free)         \
    X(rkey_buffer_release)  \
    X(rkey_destroy)         \
    X(rkey_pack)            \
    X(rkey_ptr)             \
    X(worker_create)        \
    X(worker_destroy)       \
    X(worker_get_address)   \
    X(worker_progress)      \
    X(worker_release_address)

struct ucp_library {
#define FIELD(name) __typeof__(ucp_##name) *(name);
    UCP_FUNCTIONS(FIELD)
#undef FIELD
};

extern struct ucp_library ucp;

/* Fills `ucp`. False if libucp is not loaded, or lacks a function. */
bool ucp_library_find(void);

#endif
