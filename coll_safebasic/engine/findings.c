/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/engine/findings.h"

#include "coll_safebasic/lib/names.h"

#include <stdio.h>

enum {
    PART_SIZE = 160
};

/* A derived type's name is the user's text, so only its shape is given. */
static void describe_type(const ompi_datatype_t *type, char *text, size_t size)
{
    const opal_datatype_t *layout = &type->super;
    if (is_derived(type))
        snprintf(text, size, "type(size=%zu extent=%td data=%td..%td)", layout->size,
                 extent_of(type), layout->true_lb, layout->true_ub);
    else
        snprintf(text, size, "%s", type->name);
}

static void describe_side(const struct side *side, const char *name, char text[PART_SIZE])
{
    char type[PART_SIZE - 32] = "types";
    text[0] = '\0';
    if (!side->used)
        return;
    /* A rank without neighbours may pass NULL for an array of types. */
    if (side->type)
        describe_type(side->type, type, sizeof type);
    if (side->counts)
        snprintf(text, PART_SIZE, ", %s counts x %s", name, type);
    else
        snprintf(text, PART_SIZE, ", %s %zu x %s", name, (size_t)side->count, type);
}

static __attribute__((cold)) void describe(const struct call *call, enum hotfix_id fix,
                                           enum hotfix_finding finding)
{
    char peers[32] = "", root[32] = "", sent[PART_SIZE], received[PART_SIZE];
    if (call->module->inter)
        snprintf(peers, sizeof peers, " and %d", call->module->peers);
    if (is_kind(call, TO_ROOT | FROM_ROOT) && call->root >= 0)
        snprintf(root, sizeof root, ", root %d", call->root);
    describe_side(&call->send, "sends", sent);
    describe_side(&call->receive, "receives", received);
    hotfix_describe(fix, finding, safebasic_call_name(call->kind, call->form),
                    "rank %d of %d%s%s%s%s%s%s", rank_in(call), call->module->size, peers, root,
                    call->in_place ? ", in place" : "", sent, received,
                    call->op && !ompi_op_is_commute(call->op) ? ", not commutative" : "");
}

void safebasic_report(const struct call *call, struct findings findings)
{
    hotfix_set found = hotfix_union(findings.hit, findings.exposed);
    for (int fix = 0; !hotfix_is_empty(found); fix++) {
        if (!hotfix_in(found, fix))
            continue;
        hotfix_remove(&found, fix);
        enum hotfix_finding finding = hotfix_in(findings.hit, fix) ? HOTFIX_HIT : HOTFIX_EXPOSED;
        if (hotfix_found(fix, finding))
            describe(call, fix, finding);
    }
}
