/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/osc_ucx_table.h"

struct place {
    int index;
    bool occupied; /* by a region that stock takes to hold the range */
};

/* Bisects the first `count` slots. 4.1 misses a range that ends where its region ends, and 5.0
 * forgets the size once it has passed a region of one byte. */
static struct place locate(const struct ucx_table *table, int count, uint64_t base, uint64_t size)
{
    int first = 0;
    while (first < count) {
        int middle = (first + count - 1) / 2;
        const struct ucx_slot *slot = &table->slots[middle];
        if (UCX_SEARCH_FORGETS_SIZE && slot->size == 1)
            size = 0;
        if (base < slot->base)
            count = middle;
        else if (base + size + UCX_SEARCH_OVERSHOOTS > slot->base + slot->size)
            first = middle + 1;
        else
            return (struct place){middle, true};
    }
    return (struct place){first, false};
}

static struct place locate_for_detach(const struct ucx_table *table, uint64_t base)
{
    return locate(table, table->used + 1, base, 1);
}

bool ucx_table_is_full(const struct ucx_table *table)
{
    return table->used >= UCX_TABLE_SLOTS;
}

int ucx_table_attach(struct ucx_table *table, uint64_t base, uint64_t size)
{
    struct place place = {0};
    if (table->used > 0)
        place = locate(table, table->used + UCX_SEARCH_OVERSHOOTS, base, size);
    if (place.index >= UCX_TABLE_SLOTS)
        return 0;
    struct ucx_slot *slot = &table->slots[place.index];
    if (place.occupied) {
        slot->references++;
        return 0;
    }

    for (int i = UCX_TABLE_SLOTS - 1; i > place.index && table->used > 0; i--)
        table->slots[i] = table->slots[i - 1];
    int inherited = slot->references;
    *slot = (struct ucx_slot){base, size, inherited + 1};
    table->used++;
    struct place found = locate_for_detach(table, base);
    return found.occupied && found.index == place.index ? inherited : 0;
}

/* The last slot keeps its contents, so a table that has been full has counts in unused slots. */
void ucx_table_detach(struct ucx_table *table, uint64_t base)
{
    struct place place = locate_for_detach(table, base);
    if (!place.occupied || --table->slots[place.index].references != 0)
        return;
    for (int i = place.index; i < UCX_TABLE_SLOTS - 1; i++)
        table->slots[i] = table->slots[i + 1];
    table->used--;
}
