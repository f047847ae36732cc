/* SPDX-License-Identifier: BSD-3-Clause */
/* A probe connects to the port that the peer published, and closes without a word. The peer's
 * kernel answers it while the peer is busy, and btl/tcp ignores such a connection. But a port whose
 * queue of unaccepted connections is full is as silent as a firewall, and a process that has ended
 * refuses like one. So a probe counts against its link only beside another that was answered, and
 * only if that happens several times running, since the other may have taken the last place. */
#include "pml_sync/lib/tcp/probes.h"

#include "common/lib/clock.h"
#include "pml_sync/lib/parameters.h"
#include "pml_sync/lib/tcp/sockets.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ROUNDS = 3,
    HURRIED_SHARE = 10, /* of pml_sync_link_timeout_ms, in later rounds and for suspects */
    MOST_SUSPECTS = 16
};

struct probe {
    int handle, interface;
    union hotfix_address source, destination;
};

/* The probes for one judgement. It may outlast the peer. */
static struct trial {
    struct trial *next;
    struct judgement *judgement;
    struct link_verdict *verdicts;   /* the judgement's */
    long long start_ms, answered_ms; /* of this round; the latter is 0 until a link has answered */
    int round, count;
    bool needs_answer;
    struct probe probes[];
} * trials;

/* A job on many hosts must not wait in full, for each of them, on an interface that is filtered. */
static int suspects[MOST_SUSPECTS], suspect_count;

static bool is_suspect(int interface)
{
    for (int i = 0; i < suspect_count; i++)
        if (suspects[i] == interface)
            return true;
    return false;
}

static long long now_ms(void)
{
    return (long long)(nanoseconds_now() / MILLISECOND);
}

static bool has_doubts(const struct link_verdict *verdicts, int count)
{
    for (int i = 0; i < count; i++)
        if (verdicts[i].fault == LINK_IN_DOUBT)
            return true;
    return false;
}

bool is_on_trial(const struct peer_links *peer)
{
    return has_doubts(peer->judgement->verdicts, peer->link_count);
}

unsigned patience_with(const struct link *link)
{
    return sync_parameters.link_timeout_ms /
           (is_suspect(link->module->interface) ? HURRIED_SHARE : 1);
}

static void acquit(struct link_verdict *verdicts, int count)
{
    for (int i = 0; i < count; i++)
        if (verdicts[i].fault == LINK_IN_DOUBT)
            verdicts[i].fault = LINK_GOOD;
}

static void condemn(struct trial *trial)
{
    for (int i = 0; i < trial->count; i++) {
        struct link_verdict *verdict = &trial->verdicts[i];
        if (verdict->fault != LINK_IN_DOUBT)
            continue;
        verdict->fault = verdict->error ? LINK_FAILED : LINK_SILENT;
        int interface = trial->probes[i].interface;
        if (!verdict->error && !is_suspect(interface) && suspect_count < MOST_SUSPECTS)
            suspects[suspect_count++] = interface;
    }
}

static bool may_have_ended(const struct trial *trial)
{
    bool refused = false;
    for (int i = 0; i < trial->count; i++)
        refused |= trial->verdicts[i].error == ECONNREFUSED;
    return refused && !trial->answered_ms;
}

/* A link that has worked shows that the process is only busy. To condemn every link drops none, but
 * tells the user. */
static void settle_unanswered(struct trial *trial)
{
    bool is_cut_off = trial->needs_answer && trial->round == 1 && !may_have_ended(trial);
    for (int i = 0; i < trial->count; i++)
        is_cut_off &= trial->verdicts[i].fault != LINK_GOOD;
    for (int i = 0; is_cut_off && i < trial->count; i++) {
        struct link_verdict *verdict = &trial->verdicts[i];
        if (verdict->fault <= LINK_IN_DOUBT) {
            verdict->fault = verdict->error ? LINK_FAILED : LINK_SILENT;
            verdict->has_stalled = true;
        }
    }
    acquit(trial->verdicts, trial->count);
    trial->judgement->is_personal = true;
}

static void end_probe(struct probe *probe)
{
    if (probe->handle >= 0)
        close(probe->handle);
    probe->handle = -1;
}

static void launch(struct trial *trial, enum link_fault which)
{
    for (int i = 0; i < trial->count; i++) {
        struct probe *probe = &trial->probes[i];
        if (trial->verdicts[i].fault != which)
            continue;
        end_probe(probe);
        probe->handle = start_connecting(&probe->source, &probe->destination);
        trial->verdicts[i].error = probe->handle < 0 ? errno : 0;
        /* This process is short of something, so there will be no evidence. */
        if (probe->handle < 0 && !trial->verdicts[i].error && which == LINK_IN_DOUBT)
            trial->verdicts[i].fault = LINK_GOOD;
    }
}

/* If the port has room for only some, those in doubt shall have it. */
static void start_round(struct trial *trial)
{
    trial->round++;
    trial->start_ms = now_ms();
    trial->answered_ms = 0;
    launch(trial, LINK_IN_DOUBT);
    launch(trial, LINK_GOOD);
    launch(trial, LINK_UNTRIED);
}

static void remove_trial(struct trial **place)
{
    struct trial *trial = *place;
    *place = trial->next;
    for (int i = 0; i < trial->count; i++)
        end_probe(&trial->probes[i]);
    free(trial);
}

/* An attempt may have ended the doubts of the judgement's last trial, which must go first. */
void start_probes(const struct peer_links *peer, bool needs_answer)
{
    for (struct trial **place = &trials; *place; place = &(*place)->next)
        if ((*place)->judgement == peer->judgement) {
            remove_trial(place);
            break;
        }
    struct link_verdict *verdicts = peer->judgement->verdicts;
    int count = peer->link_count;
    struct trial *trial = has_doubts(verdicts, count)
                              ? malloc(sizeof *trial + sizeof *trial->probes * (size_t)count)
                              : NULL;
    if (!trial) {
        acquit(verdicts, count);
        return;
    }
    *trial = (struct trial){trials, peer->judgement, verdicts, .count = count,
                            .needs_answer = needs_answer};
    trials = trial;
    peer->judgement->probed = peer->name;
    for (int i = 0; i < count; i++) {
        const struct link *link = &peer->links[i];
        trial->probes[i] =
            (struct probe){-1, link->module->interface, link->source, link->destination};
    }
    start_round(trial);
}

static void look_at(struct trial *trial, int index, long long now)
{
    struct probe *probe = &trial->probes[index];
    struct link_verdict *verdict = &trial->verdicts[index];
    struct pollfd connecting = {.fd = probe->handle, .events = POLLOUT};
    if (probe->handle < 0 || poll(&connecting, 1, 0) <= 0)
        return;
    socklen_t size = sizeof verdict->error;
    getsockopt(probe->handle, SOL_SOCKET, SO_ERROR, &verdict->error, &size);
    end_probe(probe);
    if (!verdict->error) {
        verdict->fault = LINK_GOOD;
        trial->answered_ms = trial->answered_ms ? trial->answered_ms : now;
    }
}

/* While all links are silent, a probe waits as long as btl/tcp's own connection would. */
static bool is_awaited(const struct trial *trial, int index, long long now)
{
    const struct probe *probe = &trial->probes[index];
    if (probe->handle < 0)
        return false;
    if (may_have_ended(trial))
        return now < trial->start_ms + sync_parameters.link_timeout_ms;
    if (!trial->answered_ms)
        return trial->round > 1 || !trial->needs_answer ||
               now < trial->start_ms + 1000LL * sync_parameters.connect_timeout;
    unsigned share = trial->round > 1 || is_suspect(probe->interface) ? HURRIED_SHARE : 1;
    return trial->verdicts[index].fault == LINK_IN_DOUBT &&
           now < trial->answered_ms + sync_parameters.link_timeout_ms / share;
}

/* The time is read first, so that a process that was stopped for a while sees what has come. */
static void advance(struct trial *trial)
{
    long long now = now_ms();
    for (int i = 0; i < trial->count; i++)
        look_at(trial, i, now);
    for (int i = 0; i < trial->count; i++)
        if (is_awaited(trial, i, now))
            return;
    if (!has_doubts(trial->verdicts, trial->count))
        return;
    if (!trial->answered_ms)
        settle_unanswered(trial);
    else if (trial->round < ROUNDS)
        start_round(trial);
    else
        condemn(trial);
}

void advance_probes(void)
{
    for (struct trial **place = &trials; *place;) {
        advance(*place);
        if (has_doubts((*place)->verdicts, (*place)->count))
            place = &(*place)->next;
        else
            remove_trial(place);
    }
}

bool any_probe_is_out(void)
{
    return trials != NULL;
}

void stop_probes(void)
{
    while (trials)
        remove_trial(&trials);
    suspect_count = 0;
}
