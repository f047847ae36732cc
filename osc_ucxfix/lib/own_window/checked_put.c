/* SPDX-License-Identifier: BSD-3-Clause */
/* A small put over TCP, in two messages where a read of the summary, a put and a flush take six.
 * Over TCP the target's processor does every transfer anyway. So we send it the count of detaches
 * that our cache dates from, and it stores the data only if that count still holds. */
#include "common/host/osc_ops.h"
#include "osc_ucxfix/lib/own_window/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_PUT = 4096
};

/* UCP's ids of active messages. The answers are empty. */
enum message {
    NONE,
    PUT_IF_CURRENT,
    STORED,
    REFUSED
};

/* The latest message of the one exchange that this process may have started. */
static enum message latest;

/* False if it failed. The header and the data must last until they have arrived. */
static bool send_to(ucp_ep_h endpoint, enum message message, const struct checked_put *header,
                    const void *data, size_t size)
{
    const ucp_request_param_t details = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                         .flags = UCP_AM_SEND_FLAG_EAGER |
                                                  (header ? UCP_AM_SEND_FLAG_REPLY : 0)};
    ucs_status_ptr_t request = ucp.am_send_nbx(endpoint, message, header,
                                               header ? sizeof *header : 0, data, size, &details);
    if (UCS_PTR_IS_PTR(request))
        ucp.request_free(request);
    return !UCS_PTR_IS_ERR(request);
}

static ucs_status_t receive(void *message, const void *header, size_t header_size, void *data,
                            size_t size, const ucp_am_recv_param_t *from)
{
    if ((uintptr_t)message != PUT_IF_CURRENT) {
        HOTFIX_ASSERT(latest == PUT_IF_CURRENT);
        latest = (enum message)(uintptr_t)message;
        return UCS_OK;
    }
    struct checked_put put;
    HOTFIX_ASSERT(header_size == sizeof put);
    memcpy(&put, header, sizeof put);
    bool stored = __atomic_load_n((uint64_t *)put.counter, __ATOMIC_ACQUIRE) == put.count &&
                  copy_bytes((void *)put.address, data, size) == OMPI_SUCCESS;
    send_to(from->reply_ep, stored ? STORED : REFUSED, NULL, NULL, 0);
    return UCS_OK;
}

bool checked_puts_accept(void)
{
    for (uintptr_t message = PUT_IF_CURRENT; message <= REFUSED; message++) {
        const ucp_am_handler_param_t handler = {
            .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                          UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG,
            .id = (unsigned)message,
            .flags = UCP_AM_FLAG_WHOLE_MSG,
            .cb = receive,
            .arg = (void *)message};
        if (ucp.worker_set_am_recv_handler(worker.handle, &handler) != UCS_OK)
            return false;
    }
    return true;
}

/* Before 1.14, UCP names an endpoint's transports only in print: "lane[0]: 2:tcp/eth0.0 ...". */
bool endpoint_is_tcp(ucp_ep_h endpoint)
{
    char *text = NULL;
    FILE *stream = open_memstream(&text, &(size_t){0});
    if (!stream)
        return false;
    ucp.ep_print_info(endpoint, stream);
    const char *lane = fclose(stream) == 0 && text ? strstr(text, " lane[") : NULL;
    bool is_tcp = lane != NULL;
    for (char name[8]; lane && is_tcp; lane = strstr(lane + 1, " lane["))
        is_tcp = sscanf(lane, " lane[%*[0-9]]: %*[0-9]:%7[^/]", name) == 1 && !strcmp(name, "tcp");
    free(text);
    return is_tcp;
}

bool link_takes_checked_puts(const struct link *link)
{
    return __atomic_load_n(&link->takes_checked_puts, __ATOMIC_ACQUIRE);
}

bool link_try_checked_put(struct link *link, const struct checked_put *put, const void *data,
                          size_t size)
{
    mutex_enter(&worker.lock);
    bool stored = false;
    if (size <= LARGEST_PUT && latest == NONE) {
        latest = send_to(link->endpoint, PUT_IF_CURRENT, put, data, size) ? PUT_IF_CURRENT : NONE;
        for (unsigned polls = 1; latest == PUT_IF_CURRENT; polls++)
            worker_wait(polls);
        stored = latest == STORED;
        latest = NONE;
    }
    mutex_leave(&worker.lock);
    return stored;
}
