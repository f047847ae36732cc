#include "osc_ucxfix/lib/window.h"

#include <stdlib.h>

struct window *window_add(ompi_win_t *win)
{
    struct window *window = calloc(1, sizeof *window);
    if (!window)
        return NULL;
    window->win = win;
    window->class = ((opal_object_t *)win)->obj_class;
    window->class_copy = *window->class;
    ((opal_object_t *)win)->obj_class = &window->class_copy;
    return window;
}

void window_remove(struct window *window)
{
    if (window->release)
        window->release(window);
    free(window->attachments);
    ((opal_object_t *)window->win)->obj_class = window->class;
    free(window);
}
