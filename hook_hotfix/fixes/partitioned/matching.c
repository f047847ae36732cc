/* SPDX-License-Identifier: BSD-3-Clause */
/* The receiver pairs the sends and receives of one tag in the order in which they were made, as MPI
 * says. It answers a send as soon as that has a partner, so that data can leave before the receive
 * starts. A pair is settled when both have started.
 *
 * A request that is freed without a start keeps its place, since its partner may go the same way.
 * If the partner starts instead, then it was meant for the next one, and all later pairs shift. */
#include "hook_hotfix/fixes/partitioned/matching.h"

#include "hook_hotfix/fixes/partitioned/links.h"
#include "hook_hotfix/fixes/partitioned/plans.h"
#include "hook_hotfix/fixes/partitioned/rounds.h"

#include <stdlib.h>

/* MPI allows no wildcard here, but stock does, and they are mpi4py's defaults. */
static struct transfers from_any_source = TAILQ_HEAD_INITIALIZER(from_any_source);

static void drop_offer(struct link *link, struct offer *offer)
{
    release_tags(link, offer);
    link->users--;
    free(offer);
}

static void stop_waiting(struct transfer *transfer)
{
    struct link *link = transfer->link;
    struct transfers *list = !link             ? &from_any_source
                             : transfer->sends ? &link->sends
                                               : &link->receives;
    TAILQ_REMOVE(list, transfer, waiting);
}

void destroy_transfer(struct transfer *transfer)
{
    if (transfer->link)
        transfer->link->users--;
    free_persistent_messages(transfer);
    OMPI_DATATYPE_RELEASE(transfer->type);
    OBJ_RELEASE(transfer->comm);
    OBJ_DESTRUCT(&transfer->request);
    free(transfer->messages);
    free(transfer->is_ready);
    free(transfer->gathered);
    free(transfer);
}

static void discard(struct transfer *transfer)
{
    if (!transfer->is_settled)
        stop_waiting(transfer);
    if (transfer->link && transfer->offer && transfer->is_settled)
        drop_offer(transfer->link, transfer->offer);
    else if (transfer->offer)
        transfer->offer->receive = NULL;
    destroy_transfer(transfer);
}

static void answer(struct link *link, struct offer *offer)
{
    struct notice notice = offer->latest;
    notice.stage = ANSWER;
    offer->is_answered = true;
    send_notice(link, notice);
}

static void settle_receive(struct transfer *receive)
{
    struct offer *offer = receive->offer;
    struct plan plan = offer->latest.plan;
    /* After a shift, the plan is one for another receive. */
    if (plan.error == MPI_SUCCESS && !plan_fits(&plan, receive))
        plan.error = MPI_ERR_TRUNCATE;
    TAILQ_REMOVE(&receive->link->offers, offer, waiting);
    stop_waiting(receive);
    receive->tag = offer->latest.tag;
    settle(receive, plan);
}

/* Call it whenever a receive or its offer has changed. It may destroy both. */
static void review_pair(struct transfer *receive)
{
    struct link *link = receive->link;
    struct offer *offer = receive->offer;
    if (!offer)
        return;
    enum stage sender = (enum stage)offer->latest.stage, receiver = receive->stage;
    if (!offer->is_answered && receiver != WITHDRAWN) {
        make_plan(receive);
        answer(link, offer);
    }
    if (sender == MADE || receiver == MADE)
        return;
    if (sender == STARTED && receiver == STARTED) {
        settle_receive(receive);
        return;
    }
    link->must_pair_again |= sender != receiver;
    receive->offer = NULL;
    offer->receive = NULL;
    if (sender == WITHDRAWN) {
        TAILQ_REMOVE(&link->offers, offer, waiting);
        drop_offer(link, offer);
    }
    if (receiver == WITHDRAWN)
        discard(receive);
}

static bool could_pair(const struct transfer *receive, const struct offer *offer)
{
    return !receive->offer && !offer->receive &&
           (receive->tag == offer->latest.tag || receive->tag == MPI_ANY_TAG);
}

static void pair(struct transfer *receive, struct offer *offer)
{
    receive->offer = offer;
    offer->receive = receive;
    review_pair(receive);
}

static struct offer *offer_for(const struct transfer *receive, struct link *link)
{
    struct offer *offer = TAILQ_FIRST(&link->offers);
    while (offer && !could_pair(receive, offer))
        offer = TAILQ_NEXT(offer, waiting);
    return offer;
}

static void find_offer(struct transfer *receive)
{
    struct offer *offer = offer_for(receive, receive->link);
    if (offer)
        pair(receive, offer);
}

static void pair_again(struct link *link)
{
    struct transfer *receive, *next;
    link->must_pair_again = false;
    TAILQ_FOREACH(receive, &link->receives, waiting)
    {
        if (receive->offer)
            receive->offer->receive = NULL;
        receive->offer = NULL;
    }
    for (receive = TAILQ_FIRST(&link->receives); receive && !link->must_pair_again;
         receive = next) {
        next = TAILQ_NEXT(receive, waiting);
        find_offer(receive);
    }
}

static bool awaits_notice(struct link *link)
{
    struct transfer *receive = TAILQ_LAST(&link->receives, transfers);
    while (receive && receive->offer && receive->offer->latest.stage != MADE)
        receive = TAILQ_PREV(receive, transfers, waiting);
    return receive || !TAILQ_EMPTY(&link->sends);
}

/* Every change to a link ends with this, which may end the link too. */
static void review_link(struct link *link)
{
    while (link->must_pair_again)
        pair_again(link);
    if (!link->listener && awaits_notice(link))
        listen_on(link);
    close_if_unused(link);
}

static void announce(struct transfer *send)
{
    send_notice(send->link, (struct notice){(int32_t)send->stage, send->tag, send->id, send->plan});
}

static void join(struct transfer *transfer, struct link *link)
{
    static uint64_t last_id;
    transfer->link = link;
    transfer->peer = link->peer;
    link->users++;
    if (transfer->sends) {
        transfer->id = ++last_id;
        transfer->plan = (struct plan){transfer->partitions, transfer->partition_size, .group = 1};
        TAILQ_INSERT_TAIL(&link->sends, transfer, waiting);
        announce(transfer);
    } else {
        TAILQ_INSERT_TAIL(&link->receives, transfer, waiting);
        find_offer(transfer);
    }
    review_link(link);
}

bool enter_transfer(struct transfer *transfer)
{
    if (transfer->peer == MPI_PROC_NULL) {
        transfer->is_settled = true;
    } else if (transfer->peer == MPI_ANY_SOURCE) {
        TAILQ_INSERT_TAIL(&from_any_source, transfer, waiting);
    } else {
        struct link *link = open_link(transfer->comm, transfer->peer);
        if (!link)
            return false;
        join(transfer, link);
    }
    return true;
}

static void change_stage(struct transfer *transfer, enum stage stage)
{
    transfer->stage = stage;
    if (transfer->sends)
        announce(transfer);
    else
        review_pair(transfer);
}

void note_first_start(struct transfer *transfer)
{
    struct link *link = transfer->link;
    transfer->stage = STARTED;
    if (!link)
        return;
    change_stage(transfer, STARTED);
    review_link(link);
}

void retire_transfer(struct transfer *transfer)
{
    struct link *link = transfer->link;
    bool withdraws = link && transfer->stage == MADE;
    bool is_needed = withdraws && !transfer->is_settled;
    if (withdraws)
        change_stage(transfer, WITHDRAWN);
    if (!is_needed)
        discard(transfer);
    if (link)
        review_link(link);
}

static void take_answer(struct link *link, const struct notice *notice)
{
    struct transfer *send = TAILQ_FIRST(&link->sends);
    while (send && send->id != notice->id)
        send = TAILQ_NEXT(send, waiting);
    if (!send)
        return;
    stop_waiting(send);
    settle(send, notice->plan);
    if (send->stage == WITHDRAWN)
        discard(send);
}

static void take_offer(struct link *link, const struct notice *notice)
{
    struct offer *offer = calloc(1, sizeof *offer);
    if (!offer) {
        link->error = MPI_ERR_NO_MEM;
        return;
    }
    offer->latest = *notice;
    link->users++;
    TAILQ_INSERT_TAIL(&link->offers, offer, waiting);
    struct transfer *receive = TAILQ_FIRST(&link->receives);
    while (receive && !could_pair(receive, offer))
        receive = TAILQ_NEXT(receive, waiting);
    if (receive)
        pair(receive, offer);
}

static void take_stage(struct link *link, const struct notice *notice)
{
    struct offer *offer = TAILQ_FIRST(&link->offers);
    while (offer && offer->latest.id != notice->id)
        offer = TAILQ_NEXT(offer, waiting);
    if (!offer)
        return;
    offer->latest.stage = notice->stage;
    if (notice->stage == WITHDRAWN && !offer->is_answered)
        answer(link, offer);
    if (offer->receive)
        review_pair(offer->receive);
}

static int read_link(struct link *link)
{
    int count = 0;
    link->users++;
    for (; has_notice(link); count++) {
        const struct notice notice = link->arrived;
        stop_listening(link);
        if (notice.stage == ANSWER)
            take_answer(link, &notice);
        else if (notice.stage == MADE)
            take_offer(link, &notice);
        else
            take_stage(link, &notice);
        review_link(link);
    }
    link->users--;
    close_if_unused(link);
    return count;
}

static void find_source(struct transfer *receive)
{
    struct link *link;
    TAILQ_FOREACH(link, &all_links, among_all)
    if (link->comm == receive->comm && offer_for(receive, link)) {
        stop_waiting(receive);
        join(receive, link);
        return;
    }
    int peer = unheard_peer(receive->comm);
    link = peer == MPI_ANY_SOURCE ? NULL : open_link(receive->comm, peer);
    if (link)
        listen_on(link);
}

int read_notices(void)
{
    int count = 0;
    forget_sent_notices(false);
    for (struct link *link = notices_are_awaited() ? TAILQ_FIRST(&all_links) : NULL, *next; link;
         link = next) {
        next = TAILQ_NEXT(link, among_all);
        if (link->listener)
            count += read_link(link);
    }
    for (struct transfer *receive = TAILQ_FIRST(&from_any_source), *next; receive; receive = next) {
        next = TAILQ_NEXT(receive, waiting);
        find_source(receive);
    }
    return count;
}

bool matching_needs_progress(void)
{
    return notices_are_awaited() || notices_are_leaving() || !TAILQ_EMPTY(&from_any_source);
}

/* A request that the program has not freed is left as it is, as on stock. */
static void discard_withdrawn(struct transfers *list)
{
    for (struct transfer *transfer = TAILQ_FIRST(list), *next; transfer; transfer = next) {
        next = TAILQ_NEXT(transfer, waiting);
        if (transfer->stage == WITHDRAWN)
            discard(transfer);
    }
}

void end_matching(void)
{
    for (struct link *link = TAILQ_FIRST(&all_links), *next; link; link = next) {
        next = TAILQ_NEXT(link, among_all);
        stop_listening(link);
        discard_withdrawn(&link->sends);
        discard_withdrawn(&link->receives);
        for (struct offer *offer = TAILQ_FIRST(&link->offers), *later; offer; offer = later) {
            later = TAILQ_NEXT(offer, waiting);
            drop_offer(link, offer);
        }
        link->users = 0;
        close_if_unused(link);
    }
    TAILQ_INIT(&from_any_source);
    forget_sent_notices(true);
}
