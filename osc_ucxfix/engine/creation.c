/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/engine/creation.h"

#include "common/host/patch.h"
#include "osc_ucxfix/engine/entries.h"
#include "osc_ucxfix/engine/fixes.h"
#include "osc_ucxfix/engine/rules.h"

#include <stdlib.h>

struct making {
    struct creation new; /* first, so that a fix's call of create_rest leads back here */
    ompi_osc_base_component_select_fn_t select;
    hotfix_set fixes; /* that are about this window */
    int next_fix;
};

static void release_states(struct window *window)
{
    for (int i = 0; i < OSC_FIX_COUNT; i++) {
        if (window->states[i] && osc_fixes[i]->release)
            osc_fixes[i]->release(window);
        free(window->states[i]);
    }
}

static bool provide_state(struct window *window, int index)
{
    size_t size = osc_fixes[index]->state_size;
    return !size || window->states[index] || (window->states[index] = calloc(1, size));
}

static int free_stock_window(ompi_win_t *win)
{
    struct window *window = window_of(win);
    int status = window->stock.osc_free(win);
    if (status == OMPI_SUCCESS)
        window_remove(window);
    return status;
}

static int create_stock(struct window *window, const struct making *making)
{
    const struct creation *new = &making->new;
    int status = making->select(new->win, new->base, new->size, new->unit, new->comm, new->info,
                                new->flavor, new->model);
    if (status != OMPI_SUCCESS)
        return status;
    ompi_osc_base_module_t *table = new->win->w_osc_module;
    window->stock = *table;
    HOTFIX_WRITE(table->osc_free, free_stock_window);
    if (window->component != STOCK_OTHER)
        operation_take_over(table);
    return OMPI_SUCCESS;
}

static int create_with_next_fix(struct window *window, struct creation *new)
{
    struct making *making = (struct making *)new;
    while (making->next_fix < OSC_FIX_COUNT) {
        int index = making->next_fix++;
        const struct osc_fix *fix = osc_fixes[index];
        if (!hotfix_in(making->fixes, fix->base.id))
            continue;
        if (!provide_state(window, index))
            return OMPI_ERR_OUT_OF_RESOURCE;
        if (fix->create)
            return fix->create(window, new);
    }
    return create_stock(window, making);
}

/* Reports what the fixes detect, and returns the fixes that found something. */
static hotfix_set examine(const struct window *window, struct making *making)
{
    hotfix_set found = {0};
    for (int i = 0; i < OSC_FIX_COUNT; i++) {
        const struct osc_fix *fix = osc_fixes[i];
        enum hotfix_id id = fix->base.id;
        if (!hotfix_is_wanted(id) || !(fix->components >> window->component & 1) ||
            (fix->applies && !fix->applies(window)))
            continue;
        hotfix_add(&making->fixes, id);
        enum hotfix_finding finding =
            fix->detect ? fix->detect(window, &making->new) : HOTFIX_SOUND;
        if (finding != HOTFIX_SOUND)
            hotfix_add(&found, id);
        note_creation(window, id, finding);
    }
    return found;
}

/* Every operation on a window of our own goes to its `perform`. */
static int replace(struct window *window, int index, const struct creation *new)
{
    const struct osc_fix *fix = osc_fixes[index];
    int status =
        provide_state(window, index) ? fix->replace(window, new) : OMPI_ERR_OUT_OF_RESOURCE;
    if (status != OMPI_SUCCESS)
        return status;
    operation_take_over(new->win->w_osc_module);
    add_triggers(window,
                 &(struct osc_rule){.calls = EVERY_CALL, .ops = EVERY_OP, .traits = ALWAYS});
    note_repair(window, fix->base.id);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "%s makes a window in place of osc/%s",
                   hotfix_catalogue[fix->base.id].id, stock_name(window->component));
    return OMPI_SUCCESS;
}

/* If a fix provides a component, the window is examined again as one of that component's. */
static int provide_component(struct window *window, struct making *making, hotfix_set *to_repair)
{
    for (int i = 0; i < OSC_FIX_COUNT && window->component == STOCK_NONE; i++) {
        const struct osc_fix *fix = osc_fixes[i];
        if (!fix->provide || !hotfix_in(*to_repair, fix->base.id))
            continue;
        int status = fix->provide(&making->new, &window->component);
        if (status != OMPI_SUCCESS)
            return status;
        if (window->component == STOCK_NONE)
            continue;
        note_repair(window, fix->base.id);
        learn_stock(window, &making->new);
        making->select = stock_loaded(window->component)->osc_select;
        making->fixes = (hotfix_set){0};
        *to_repair = hotfix_intersection(examine(window, making), window->repairs);
    }
    return OMPI_SUCCESS;
}

static int make(struct window *window, struct making *making)
{
    char ids[HOTFIX_IDS_SIZE];
    hotfix_set to_repair = hotfix_intersection(examine(window, making), window->repairs);
    int status = provide_component(window, making, &to_repair);
    if (status != OMPI_SUCCESS)
        return status;
    status = OPAL_ERR_TAKE_NEXT_OPTION;
    for (int i = 0; i < OSC_FIX_COUNT && status == OPAL_ERR_TAKE_NEXT_OPTION; i++)
        if (osc_fixes[i]->replace && hotfix_in(to_repair, osc_fixes[i]->base.id))
            status = replace(window, i, &making->new);
    if (status != OPAL_ERR_TAKE_NEXT_OPTION)
        return status;

    status = create_rest(window, &making->new);
    if (status != OMPI_SUCCESS)
        return status;
    for (int i = 0; i < OSC_FIX_COUNT; i++)
        if (!osc_fixes[i]->replace && hotfix_in(to_repair, osc_fixes[i]->base.id))
            note_repair(window, osc_fixes[i]->base.id);
    rules_add(window, making->fixes);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "osc/%s makes a window, with %s",
                   stock_name(window->component), hotfix_format_ids(making->fixes, ids));
    return OMPI_SUCCESS;
}

int create_window(const struct creation *new, enum stock_component component,
                  ompi_osc_base_component_select_fn_t select)
{
    struct making making = {.new = *new, .select = select};
    making.new.rest = create_with_next_fix;
    struct window *window = window_add(new->win);
    if (!window)
        return OMPI_ERR_OUT_OF_RESOURCE;
    window->release = release_states;
    window->component = component;
    window->repairs = hotfix_fixes_for(new->comm);
    learn_stock(window, new);
    int status = make(window, &making);
    if (status != OMPI_SUCCESS)
        window_remove(window);
    return status;
}
