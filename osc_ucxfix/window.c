#include "osc_ucxfix/window.h"

#include <stdlib.h>
#include <string.h>

struct window *window_buckets[1 << WINDOW_BUCKET_BITS];

static pthread_mutex_t chains_lock = PTHREAD_MUTEX_INITIALIZER;

static struct window *spare_record(struct window **bucket)
{
    for (struct window *window = *bucket; window; window = window->next)
        if (!window->win)
            return window;
    struct window *window = calloc(1, sizeof *window);
    if (window) {
        window->next = *bucket;
        __atomic_store_n(bucket, window, __ATOMIC_RELEASE);
    }
    return window;
}

struct window *window_add(ompi_win_t *win)
{
    pthread_mutex_lock(&chains_lock);
    struct window *window = spare_record(window_bucket(win));
    if (window)
        __atomic_store_n(&window->win, win, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&chains_lock);
    return window;
}

void window_remove(struct window *window)
{
    if (window->attachments)
        window->release_attachments(window->attachments);
    memset(&window->fixes, 0, sizeof *window - offsetof(struct window, fixes));
    pthread_mutex_lock(&chains_lock);
    __atomic_store_n(&window->win, NULL, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&chains_lock);
}
