/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/window.h"

#include "common/host/patch.h"

#include <stdlib.h>

struct attaching enclose_attaching(struct window *window, struct attaching outer)
{
    ompi_osc_base_module_t *table = window->win->w_osc_module;
    struct attaching inner = {table->osc_win_attach, table->osc_win_detach};
    HOTFIX_WRITE(table->osc_win_attach, outer.attach);
    HOTFIX_WRITE(table->osc_win_detach, outer.detach);
    return inner;
}

struct window *window_add(ompi_win_t *win)
{
    struct window *window = calloc(1, sizeof *window);
    if (!window)
        return NULL;
    window->win = win;
    window->class = ((opal_object_t *)win)->obj_class;
    window->class_copy = *window->class;
    HOTFIX_WRITE(((opal_object_t *)win)->obj_class, &window->class_copy);
    return window;
}

void window_remove(struct window *window)
{
    if (window->release)
        window->release(window);
    HOTFIX_WRITE(((opal_object_t *)window->win)->obj_class, window->class);
    free(window);
}
