#include "pml_sync/parking.h"

#include "common/message.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

struct parked {
    struct parked *next;
    struct hotfix_fragment fragment;
    mca_btl_base_segment_t segment;
    alignas(max_align_t) unsigned char bytes[];
};

static struct parked *first, **end = &first;
static size_t total;

/* The contexts that lost a fragment. Being out of memory must not keep us from noting one. */
enum {
    MOST_OVERFLOWS = 64
};
static struct hotfix_context overflows[MOST_OVERFLOWS];
static int overflow_count;

static bool same(struct hotfix_context left, struct hotfix_context right)
{
    return left.base == right.base && left.sub == right.sub;
}

static struct hotfix_context *find_overflow(struct hotfix_context context)
{
    for (int i = 0; i < overflow_count; i++)
        if (same(overflows[i], context))
            return &overflows[i];
    return NULL;
}

static struct parked *unlink_at(struct parked **link)
{
    struct parked *parked = *link;
    *link = parked->next;
    if (!*link)
        end = link;
    total -= sizeof *parked + parked->segment.seg_len;
    parked->next = NULL;
    return parked;
}

static void give_up_on(struct hotfix_context context, size_t limit)
{
    hotfix_say("rank %d on %s cannot hold more messages for a communicator that it is still "
               "creating: it holds %zu bytes, and pml_sync_early_limit is %zu. The call that "
               "creates the communicator fails.",
               hotfix_launched_rank(), hotfix_hostname(), total, limit);
    for (struct parked **link = &first; *link;) {
        if (same((*link)->fragment.context, context))
            free(unlink_at(link));
        else
            link = &(*link)->next;
    }
    if (overflow_count < MOST_OVERFLOWS)
        overflows[overflow_count++] = context;
}

void parking_add(const struct hotfix_fragment *fragment, size_t limit)
{
    if (find_overflow(fragment->context))
        return;
    size_t size = sizeof(struct parked);
    for (size_t i = 0; i < fragment->segment_count; i++)
        size += fragment->segments[i].seg_len;
    struct parked *parked = total + size <= limit ? malloc(size) : NULL;
    if (!parked) {
        give_up_on(fragment->context, limit);
        return;
    }

    *parked = (struct parked){.fragment = *fragment, .segment.seg_addr.pval = parked->bytes};
    parked->fragment.segments = &parked->segment;
    parked->fragment.segment_count = 1;
    for (size_t i = 0; i < fragment->segment_count; i++) {
        const mca_btl_base_segment_t *piece = &fragment->segments[i];
        memcpy(parked->bytes + parked->segment.seg_len, piece->seg_addr.pval, piece->seg_len);
        parked->segment.seg_len += piece->seg_len;
    }
    *end = parked;
    end = &parked->next;
    total += size;
}

bool parking_take(struct hotfix_context context, struct parked **batch)
{
    *batch = NULL;
    struct hotfix_context *overflow = find_overflow(context);
    if (overflow) {
        *overflow = overflows[--overflow_count];
        return false;
    }
    for (struct parked **link = &first; *link;) {
        if (same((*link)->fragment.context, context)) {
            *batch = unlink_at(link);
            batch = &(*batch)->next;
        } else {
            link = &(*link)->next;
        }
    }
    return true;
}

void parking_deliver(struct parked *batch)
{
    while (batch) {
        struct parked *next = batch->next;
        hotfix_fragment_deliver(&batch->fragment);
        free(batch);
        batch = next;
    }
}

void parking_discard(bool (*is_dead)(struct hotfix_context))
{
    for (struct parked **link = &first; *link;) {
        if (!is_dead || is_dead((*link)->fragment.context))
            free(unlink_at(link));
        else
            link = &(*link)->next;
    }
    for (int i = overflow_count - 1; i >= 0; i--)
        if (!is_dead || is_dead(overflows[i]))
            overflows[i] = overflows[--overflow_count];
}
