/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/coll_table.h"

#include <string.h>

/* 5.0.10 added one pointer to the module, and one to the table in front of this list. */
opal_list_t *hotfix_coll_enabled_modules(ompi_communicator_t *comm)
{
    ptrdiff_t shift = (ptrdiff_t)mca_coll_base_module_t_class.cls_sizeof -
                      (ptrdiff_t)sizeof(mca_coll_base_module_t);
    return *(opal_list_t **)((char *)&hotfix_comm_collectives(comm)->module_list + shift);
}

struct hotfix_coll_slot hotfix_coll_slot_under(ompi_communicator_t *comm,
                                               const mca_coll_base_module_t *module, int slot)
{
    struct hotfix_coll_slot found = {0};
    mca_coll_base_avail_coll_t *item;
    OPAL_LIST_FOREACH (item, hotfix_coll_enabled_modules(comm), mca_coll_base_avail_coll_t) {
        if (item->ac_module == module)
            break;
        hotfix_coll_function function = hotfix_coll_functions(item->ac_module)[slot];
        if (function)
            found = (struct hotfix_coll_slot){function, item->ac_module};
    }
    return found;
}

/* With a constant size GCC would copy a word at a time. */
void hotfix_coll_copy_slots(struct hotfix_coll_slot *to, const struct hotfix_coll_slot *from)
{
    volatile size_t size = HOTFIX_COLL_SLOTS * sizeof *to;
    memcpy(to, from, size);
}
