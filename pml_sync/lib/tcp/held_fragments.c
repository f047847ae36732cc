/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/held_fragments.h"

#include "common/host/patch.h"
#include "common/host/variables.h"

#include <stdlib.h>

struct queued {
    struct queued *next;
    struct fragment fragment;
};

/* Those of one link. */
struct held_fragments {
    struct held_fragments *next;
    struct link *link; /* NULL once its peer is gone */
    endpoint_t *way;
    struct queued *first, **end;
};

static struct held_fragments *waiting;

static bool add_queue(struct link *link)
{
    struct held_fragments *held = malloc(sizeof *held);
    if (!held)
        return false;
    *held = (struct held_fragments){waiting, link, .end = &held->first};
    waiting = link->held = held;
    return true;
}

int hold_fragment(struct link *link, const struct fragment *fragment)
{
    struct queued *queued = link->held || add_queue(link) ? malloc(sizeof *queued) : NULL;
    if (!queued)
        return OPAL_ERR_OUT_OF_RESOURCE;
    *queued = (struct queued){NULL, *fragment};
    *link->held->end = queued;
    link->held->end = &queued->next;
    /* The sender hears nothing now, so it must hear later, however soon the fragment leaves. */
    mca_btl_base_descriptor_t *descriptor = fragment->descriptor;
    if (descriptor)
        HOTFIX_WRITE(descriptor->des_flags,
                     descriptor->des_flags | MCA_BTL_DES_SEND_ALWAYS_CALLBACK);
    return OPAL_SUCCESS;
}

struct held_fragments *release_fragments(endpoint_t *(*decide)(struct link *))
{
    struct held_fragments *released = NULL;
    for (struct held_fragments **place = &waiting, *held; (held = *place);) {
        if (held->link && !(held->way = decide(held->link))) {
            place = &held->next;
            continue;
        }
        if (held->link)
            held->link->held = NULL;
        *place = held->next;
        held->next = released;
        released = held;
    }
    return released;
}

bool tolerates_faults(void)
{
    const bool *enabled =
        hotfix_storage_as(hotfix_variable("mpi_ft_enable"), MCA_BASE_VAR_TYPE_BOOL);
    return enabled && *enabled;
}

/* The call that could have returned the error is over, so the fragment's callback gets it. */
static void fail(endpoint_t *way, const struct fragment *fragment, int error)
{
    if (!fragment->descriptor)
        fragment->put.done(fragment->btl, way, fragment->put.local, NULL, fragment->put.context,
                           fragment->put.data, error);
    else if (fragment->descriptor->des_cbfunc)
        fragment->descriptor->des_cbfunc(fragment->btl, way, fragment->descriptor, error);
}

int pass_on_fragments(struct held_fragments *released,
                      int (*send)(endpoint_t *, const struct fragment *))
{
    int count = 0;
    for (struct held_fragments *held; (held = released); free(held)) {
        released = held->next;
        for (struct queued *queued; (queued = held->first); free(queued)) {
            held->first = queued->next;
            int status = held->way ? send(held->way, &queued->fragment) : OPAL_SUCCESS;
            if (status < 0 && !tolerates_faults())
                fail(held->way, &queued->fragment, status);
            count++;
        }
    }
    return count;
}

bool any_fragment_is_held(void)
{
    return waiting != NULL;
}

/* btl/tcp too forgets what it has queued for a peer that goes. The next release frees them. */
void drop_held_fragments(struct link *link)
{
    if (link->held)
        link->held->link = NULL;
}
