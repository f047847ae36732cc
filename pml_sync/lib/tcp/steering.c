/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/steering.h"

#include "common/findings.h"
#include "common/lib/assertion.h"
#include "pml_sync/lib/tcp/attempts.h"
#include "pml_sync/lib/tcp/held_fragments.h"
#include "pml_sync/lib/tcp/judgements.h"
#include "pml_sync/lib/tcp/messages.h"
#include "pml_sync/lib/tcp/peers.h"
#include "pml_sync/lib/tcp/probes.h"

#include <stdatomic.h>

mca_btl_base_module_send_fn_t send_after_steering;
mca_btl_base_module_put_fn_t put_after_steering;

static atomic_bool any_diversion;
static bool is_following; /* under the links' lock */

/* A link that the peer has opened works, whatever our own attempt met with. */
static enum link_fault standing(const struct link *link)
{
    return hotfix_tcp_has_socket(link->endpoint) ? LINK_GOOD : verdict_on(link)->fault;
}

/* The search starts after `wanted`, so that several bad links do not all load one good link. */
static struct link *best_link(struct link *wanted)
{
    struct peer_links *peer = wanted->peer;
    struct link *best = wanted;
    for (int step = 1; step < peer->link_count; step++) {
        struct link *other = &peer->links[(wanted - peer->links + step) % peer->link_count];
        if (standing(other) < standing(best))
            best = other;
    }
    return best;
}

static void leave_to_stock(struct peer_links *peer)
{
    report_no_link(peer);
    for (struct link *link = peer->links; link < peer->links + peer->link_count; link++)
        link->way = link->way ? link->way : link->endpoint;
}

/* NULL while a connection or a probe must be awaited. */
static const struct link *choose(struct link *wanted)
{
    struct link *best = standing(wanted) <= LINK_IN_DOUBT ? wanted : best_link(wanted);
    follow_attempt(best);
    if (standing(best) == LINK_UNTRIED || standing(best) == LINK_IN_DOUBT)
        return NULL;
    if (standing(wanted) == LINK_GOOD)
        return wanted;
    enum hotfix_id fix = verdict_on(wanted)->has_stalled ? FIX_tcp_silent_link : FIX_tcp_bad_link;
    record_bad_link(fix, wanted, verdict_on(wanted));
    if (standing(best) != LINK_GOOD) {
        leave_to_stock(wanted->peer);
        return wanted;
    }
    HOTFIX_ASSERT(!hotfix_is_observed(fix));
    count_repair(fix);
    report_bad_link(wanted);
    any_diversion = true;
    return best;
}

/* A diversion holds even if the peer opens that link later: the notice that a put is complete must
 * not overtake its data. */
static endpoint_t *way_of(struct link *link)
{
    if (link->way)
        return link->way;
    if (!hotfix_tcp_has_socket(link->endpoint))
        judge_links(link->peer);
    const struct link *chosen = link->peer->judgement ? choose(link) : link;
    link->way = chosen ? chosen->endpoint : NULL;
    if (chosen && (chosen != link || hotfix_tcp_has_socket(link->endpoint)))
        end_attempt(link);
    if (chosen)
        HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "what is meant for %s to rank %u goes over %s",
                       link->module->name, link->peer->name.vpid, chosen->module->name);
    return link->way;
}

/* btl/tcp registers no memory, so a put has no handles. */
static int send_over(endpoint_t *way, const struct fragment *fragment)
{
    if (fragment->descriptor)
        return send_after_steering(fragment->btl, way, fragment->descriptor, fragment->tag);
    return put_after_steering(fragment->btl, way, fragment->put.local, fragment->put.remote, NULL,
                              NULL, fragment->put.size, fragment->put.flags, fragment->put.order,
                              fragment->put.done, fragment->put.context, fragment->put.data);
}

/* btl/tcp connects within the call that gives it an endpoint's first fragment. */
static int pass_on(endpoint_t *way, const struct fragment *fragment)
{
    if (hotfix_tcp_has_socket(way))
        return send_over(way, fragment);
    lock_links();
    struct link *link = link_of(way);
    if (link)
        offer_attempt(link);
    unlock_links();
    int status = send_over(way, fragment);
    withdraw_offer();
    return status;
}

static int follow_links(void);

/* A job whose links are all settled pays nothing in Open MPI's progress. It needs the lock. */
static void follow_while_needed(void)
{
    bool is_needed = any_probe_is_out() || any_fragment_is_held();
    if (is_needed != is_following)
        (is_needed ? opal_progress_register : opal_progress_unregister)(follow_links);
    is_following = is_needed;
}

static int follow_links(void)
{
    lock_links();
    advance_probes();
    struct held_fragments *released = release_fragments(way_of);
    follow_while_needed();
    unlock_links();
    return pass_on_fragments(released, pass_on);
}

/* Whatever we cannot make out goes on as on stock. A fragment does not overtake those held. */
static int steer(endpoint_t *wanted, const struct fragment *fragment)
{
    lock_links();
    struct link *link = link_of(wanted);
    endpoint_t *way = !link ? wanted : link->held ? NULL : way_of(link);
    int status = way ? OPAL_SUCCESS : hold_fragment(link, fragment);
    follow_while_needed();
    unlock_links();
    return way ? pass_on(way, fragment) : status;
}

static bool goes_straight(const endpoint_t *endpoint)
{
    return OPAL_LIKELY(!any_diversion && hotfix_tcp_has_socket(endpoint));
}

int steer_send(mca_btl_base_module_t *btl, endpoint_t *endpoint,
               mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    if (goes_straight(endpoint))
        return send_after_steering(btl, endpoint, descriptor, tag);
    return steer(endpoint, &(struct fragment){btl, descriptor, .tag = tag});
}

int steer_put(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local, uint64_t remote,
              mca_btl_base_registration_handle_t *local_handle,
              mca_btl_base_registration_handle_t *remote_handle, size_t size, int flags, int order,
              mca_btl_base_rdma_completion_fn_t done, void *context, void *data)
{
    if (goes_straight(endpoint))
        return put_after_steering(btl, endpoint, local, remote, local_handle, remote_handle, size,
                                  flags, order, done, context, data);
    struct fragment fragment = {btl,
                                .put = {local, remote, size, flags, order, done, context, data}};
    return steer(endpoint, &fragment);
}

/* What is still held has no link by now, and is only freed. */
void stop_steering(void)
{
    if (is_following)
        opal_progress_unregister(follow_links);
    pass_on_fragments(release_fragments(way_of), pass_on);
    forget_judgements();
    forget_reports();
    any_diversion = is_following = false;
}
