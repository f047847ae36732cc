/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/fixes/partitioned/plans.h"

#include "common/private_tags.h"

enum {
    /* A send gets at most one tag in this many of a gap, so that later ones find some too. */
    SHARE = 16
};

struct gap {
    int first_tag;
    size_t size;
    struct offer *after; /* NULL at the start */
};

static size_t divide_up(size_t number, size_t divisor)
{
    return (number + divisor - 1) / divisor;
}

static struct gap gap_after(struct link *link, struct offer *offer)
{
    struct offer *next = offer ? TAILQ_NEXT(offer, by_tag) : TAILQ_FIRST(&link->by_tag);
    const struct plan *plan = offer ? &offer->latest.plan : NULL;
    /* The very first tag is the notices'. */
    int first = plan ? plan->first_tag - (int)messages_in(plan) : hotfix_partition_tag(1);
    int end =
        next ? next->latest.plan.first_tag : hotfix_partition_tag(hotfix_tags_in_eighth() - 1) - 1;
    return (struct gap){first, (size_t)(first - end), offer};
}

/* One whose share is `wanted` tags or more, or else the widest. */
static struct gap find_gap(struct link *link, size_t wanted)
{
    struct offer *offer = TAILQ_LAST(&link->by_tag, offers);
    struct gap widest = gap_after(link, offer);
    while (offer && widest.size / SHARE < wanted) {
        offer = TAILQ_PREV(offer, offers, by_tag);
        struct gap gap = gap_after(link, offer);
        if (gap.size > widest.size)
            widest = gap;
    }
    return widest;
}

/* The fewest of the sender's partitions that make whole items of the receiver's datatype. If that
 * has no gaps, any run of bytes will do. */
static size_t least_group(const struct plan *plan, const struct transfer *receive)
{
    size_t item = receive->type->super.size, divisor = item, rest = plan->partition_size;
    if (item == 0 || ompi_datatype_is_contiguous_memory_layout(receive->type, 2))
        return 1;
    while (rest) {
        size_t remainder = divisor % rest;
        divisor = rest;
        rest = remainder;
    }
    return item / divisor;
}

bool plan_fits(const struct plan *plan, const struct transfer *receive)
{
    return plan->partitions * plan->partition_size <=
               receive->partitions * receive->partition_size &&
           plan->group % least_group(plan, receive) == 0;
}

void make_plan(struct transfer *receive)
{
    struct link *link = receive->link;
    struct offer *offer = receive->offer;
    struct plan *plan = &offer->latest.plan;
    size_t least = least_group(plan, receive);
    struct gap gap = find_gap(link, plan->partitions);
    plan->group = least;
    if (!plan_fits(plan, receive))
        plan->error = MPI_ERR_TRUNCATE;
    else if (gap.size == 0)
        plan->error = MPI_ERR_NO_MEM;
    if (plan->error != MPI_SUCCESS || plan->partitions == 0)
        return;
    plan->group = least * divide_up(messages_in(plan), divide_up(gap.size, SHARE));
    plan->first_tag = gap.first_tag;
    offer->has_tags = true;
    if (gap.after)
        TAILQ_INSERT_AFTER(&link->by_tag, gap.after, offer, by_tag);
    else
        TAILQ_INSERT_HEAD(&link->by_tag, offer, by_tag);
}

void release_tags(struct link *link, struct offer *offer)
{
    if (offer->has_tags)
        TAILQ_REMOVE(&link->by_tag, offer, by_tag);
}
