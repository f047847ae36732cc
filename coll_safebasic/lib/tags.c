/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/tags.h"

#include "common/host/patch.h"

int safebasic_usable_tag(int tag)
{
    if (tag <= hotfix_private_tag(0) || (tag <= HIGHEST_GRAPH_TAG && tag >= LOWEST_GRAPH_TAG))
        return LOWEST_GRAPH_TAG - 1;
    if (tag <= HIGHEST_CONSTRUCTOR_TAG && tag >= LOWEST_CONSTRUCTOR_TAG)
        return LOWEST_CONSTRUCTOR_TAG - 1;
    return tag;
}

void safebasic_skip_unusable_tags(const safebasic_module_t *module)
{
    int tag = *module->next_tag, usable = safebasic_usable_tag(tag);
    if (usable != tag)
        HOTFIX_WRITE(*module->next_tag, usable);
}

void safebasic_set_tag_alarm(safebasic_module_t *module)
{
    int tag = *module->next_tag;
    if (tag >= LOWEST_GRAPH_TAG)
        module->tag_alarm = HIGHEST_GRAPH_TAG;
    else if (tag >= LOWEST_CONSTRUCTOR_TAG)
        module->tag_alarm = HIGHEST_CONSTRUCTOR_TAG;
    else if (hotfix_in(module->fixes, FIX_coll_tag_collisions))
        module->tag_alarm = hotfix_private_tag(0);
    else
        module->tag_alarm = safebasic_first_ambiguous_tag();
}

int safebasic_take_tag(const struct call *call, int blocking_tag)
{
    if (call->form == BLOCKING)
        return blocking_tag;
    return hotfix_coll_take_tag(call->module->next_tag);
}

int safebasic_local_tag(const struct call *call, int tag)
{
    return call->form == BLOCKING ? tag : hotfix_private_tag((unsigned)-tag);
}
