/* A probe connects to the port that the peer published, and closes without a word. The peer's
 * kernel answers it while the peer is busy, and btl/tcp ignores such a connection. But a port whose
 * queue of unaccepted connections is full is as silent as a firewall, so a probe can be wrong. */
#include "pml_sync/link_probe.h"

#include "pml_sync/fixes.h"
#include "pml_sync/sockets.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A job on many hosts must not wait in full, for each of them, on an interface that is filtered. */
enum {
    SUSPECT_SHARE = 10,
    MOST_SUSPECTS = 16
};
static int suspects[MOST_SUSPECTS], suspect_count;

static bool is_suspect(const struct link *link)
{
    for (int i = 0; i < suspect_count; i++)
        if (suspects[i] == link->module->interface)
            return true;
    return false;
}

static long long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void begin(struct link *link, struct pollfd *probe)
{
    *probe = (struct pollfd){.fd = -1, .events = POLLOUT};
    if (link->verdict.fault > LINK_DETOUR)
        return;
    probe->fd = start_connecting(&link->source, &link->destination);
    if (probe->fd < 0 && errno)
        link->verdict = (struct link_verdict){LINK_FAILED, .error = errno};
}

/* True if the peer answered. */
static bool conclude(struct link *link, struct pollfd *probe)
{
    int error = 0;
    socklen_t size = sizeof error;
    if (!probe->revents) {
        link->verdict.fault = LINK_SILENT;
        if (!is_suspect(link) && suspect_count < MOST_SUSPECTS)
            suspects[suspect_count++] = link->module->interface;
    } else if (getsockopt(probe->fd, SOL_SOCKET, SO_ERROR, &error, &size) == 0 && error) {
        link->verdict = (struct link_verdict){LINK_FAILED, .error = error};
    }
    close(probe->fd);
    probe->fd = -1;
    return link->verdict.fault <= LINK_DETOUR;
}

/* How long the probes that are still out may take from the start, or -1 if none is. */
static long long patience_ms(const struct link *links, const struct pollfd *probes, int count,
                             long long first_answer_ms, long long timeout_ms)
{
    long long longest = -1;
    for (int i = 0; i < count; i++) {
        long long grace = sync_parameters.link_timeout_ms;
        if (is_suspect(&links[i]))
            grace /= SUSPECT_SHARE;
        long long limit = first_answer_ms < 0 ? timeout_ms : first_answer_ms + grace;
        if (probes[i].fd >= 0 && limit > longest)
            longest = limit;
    }
    return longest;
}

bool probe_links(struct link *links, int count, long long timeout_ms)
{
    struct pollfd *probes = calloc((size_t)count, sizeof *probes);
    if (!probes)
        return false;
    for (int i = 0; i < count; i++)
        begin(&links[i], &probes[i]);

    long long start = now_ms(), first_answer_ms = -1, limit, left = 1;
    while (left > 0 &&
           (limit = patience_ms(links, probes, count, first_answer_ms, timeout_ms)) >= 0) {
        /* The last look takes no time. It sees what came while this process was stopped. */
        left = start + limit - now_ms();
        if (poll(probes, (nfds_t)count, left < 0 ? 0 : left < INT_MAX ? (int)left : INT_MAX) <= 0)
            continue;
        for (int i = 0; i < count; i++)
            if (probes[i].revents && conclude(&links[i], &probes[i]) && first_answer_ms < 0)
                first_answer_ms = now_ms() - start;
    }
    for (int i = 0; i < count; i++)
        if (probes[i].fd >= 0)
            conclude(&links[i], &probes[i]);
    free(probes);
    return first_answer_ms >= 0;
}
