/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/attempts.h"

#include "common/host/variables.h"
#include "common/lib/clock.h"
#include "pml_sync/lib/tcp/probes.h"
#include "pml_sync/lib/tcp/sockets.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static _Thread_local struct {
    bool is_open;
    int handle;
    union hotfix_address destination;
} offer;

/* The extra links of btl_tcp_links share one attempt, which the first of them keeps. */
static struct attempt *attempt_of(struct link *link)
{
    struct link *first = link->peer->links;
    while (!join_same_addresses(first, link))
        first++;
    return &first->attempt;
}

static int buffer_size(const char *parameter)
{
    const int *size = hotfix_storage_as(hotfix_variable("%s", parameter), MCA_BASE_VAR_TYPE_INT);
    return size ? *size : 0;
}

/* If this process is short of something, btl/tcp is left to meet that itself. */
static void begin(struct attempt *attempt, const struct link *link)
{
    const struct buffer_sizes sizes = {buffer_size("btl_tcp_sndbuf"),
                                       buffer_size("btl_tcp_rcvbuf")};
    attempt->handle = start_connecting_with(sizes, &link->source, &link->destination);
    attempt->state = attempt->handle >= 0 ? ATTEMPT_PENDING : errno ? ATTEMPT_FAILED : ATTEMPT_NONE;
    attempt->start = nanoseconds_now();
}

static void look_at(struct attempt *attempt)
{
    struct pollfd connecting = {.fd = attempt->handle, .events = POLLOUT};
    if (poll(&connecting, 1, 0) <= 0)
        return;
    attempt->state = connecting.revents & (POLLERR | POLLHUP) ? ATTEMPT_FAILED : ATTEMPT_CONNECTED;
    if (attempt->state == ATTEMPT_FAILED)
        close(attempt->handle);
}

static void set_verdict(const struct link *link, struct link_verdict verdict)
{
    struct peer_links *peer = link->peer;
    for (int i = 0; i < peer->link_count; i++)
        if (join_same_addresses(&peer->links[i], link))
            peer->judgement->verdicts[i] = verdict;
}

static bool has_open_twin(const struct link *link)
{
    const struct peer_links *peer = link->peer;
    for (const struct link *other = peer->links; other < peer->links + peer->link_count; other++)
        if (join_same_addresses(other, link) && hotfix_tcp_has_socket(other->endpoint))
            return true;
    return false;
}

/* While one rank of a host is probed, the others try for themselves: it may only be busy. The time
 * is read first, so that a process that was stopped for a while sees what has come. */
void follow_attempt(struct link *link)
{
    const struct link_verdict *verdict = verdict_on(link);
    bool is_awaited =
        verdict->fault == LINK_UNTRIED || (verdict->fault == LINK_IN_DOUBT && verdict->has_stalled);
    if (!is_awaited || hotfix_tcp_has_socket(link->endpoint))
        return;
    struct attempt *attempt = attempt_of(link);
    if (attempt->state == ATTEMPT_NONE && !has_open_twin(link))
        begin(attempt, link);
    uint64_t waited = nanoseconds_now() - attempt->start;
    if (attempt->state == ATTEMPT_PENDING)
        look_at(attempt);
    if (attempt->state == ATTEMPT_CONNECTED || attempt->state == ATTEMPT_NONE) {
        set_verdict(link, (struct link_verdict){.fault = LINK_GOOD});
    } else if ((attempt->state == ATTEMPT_FAILED || waited >= patience_with(link) * MILLISECOND) &&
               !is_on_trial(link->peer)) {
        set_verdict(link, (struct link_verdict){LINK_IN_DOUBT, .has_stalled = true});
        start_probes(link->peer, true);
    }
}

static bool has_handle(const struct attempt *attempt)
{
    return attempt->state == ATTEMPT_PENDING || attempt->state == ATTEMPT_CONNECTED;
}

void end_attempt(struct link *link)
{
    struct attempt *attempt = attempt_of(link);
    if (has_handle(attempt))
        close(attempt->handle);
    attempt->state = ATTEMPT_NONE;
}

void offer_attempt(struct link *link)
{
    struct attempt *attempt = attempt_of(link);
    if (!has_handle(attempt) || offer.is_open)
        return;
    offer.is_open = true;
    offer.handle = attempt->handle;
    offer.destination = link->destination;
    attempt->state = ATTEMPT_NONE;
}

void withdraw_offer(void)
{
    if (offer.is_open)
        close(offer.handle);
    offer.is_open = false;
}

static bool is_offered(const union hotfix_address *destination)
{
    return offer.is_open && hotfix_same_address(&offer.destination, destination) &&
           offer.destination.v4.sin_port == destination->v4.sin_port;
}

/* btl/tcp has not yet begun to watch its socket, so ours can take that number. It then finds out
 * how the connection stands, as it does for any. */
int connect_or_take_offer(int handle, const struct sockaddr *destination, socklen_t size)
{
    int no_delay;
    socklen_t length = sizeof no_delay;
    if (!is_offered((const union hotfix_address *)destination) ||
        getsockopt(handle, IPPROTO_TCP, TCP_NODELAY, &no_delay, &length) != 0 ||
        setsockopt(offer.handle, IPPROTO_TCP, TCP_NODELAY, &no_delay, length) != 0 ||
        dup2(offer.handle, handle) < 0)
        return connect(handle, destination, size);
    withdraw_offer();
    errno = EINPROGRESS;
    return -1;
}
