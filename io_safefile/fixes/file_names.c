/* SPDX-License-Identifier: BSD-3-Clause */
/* sharedfp/sm and sharedfp/lockedfile name their own files after the program's, at every open. A
 * path of 245 bytes overruns a buffer, a long name grows past NAME_MAX, and one of a single letter
 * is taken for "/". Two open files of the same name, even in different directories, get one shared
 * pointer between them.
 *
 * We give the two components a short name in the same directory, which no other open file has.
 *
 * Upstream: ompi#13565 is the overrun, fixed by commit 91996cd7fd in 5.0.10; ompi#12619 is the
 * single letter, fixed by commit ee6d200468 in 5.0.4; no report found for the rest. */
#include "common/host/components.h"
#include "common/host/patch.h"
#include "common/host/runtime.h"
#include "io_safefile/lib/descriptor.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/queue.h>
#include <unistd.h>

extern mca_base_framework_t ompi_sharedfp_base_framework;

static const enum hotfix_id fix = FIX_file_names;

enum {
    STOCK_BUFFER = 256,
    LONGEST_SUFFIX = 32, /* that stock adds */
    LONGEST_DIRECTORY = 160
};

struct name {
    LIST_ENTRY(name) link;
    const char *last_part; /* of the program's name */
    int directory;         /* a descriptor that stands for a long path, or -1 */
    char substitute[STOCK_BUFFER - LONGEST_SUFFIX];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, name) open_names;

/* The substitute for the file that this thread is opening, or NULL. */
static _Thread_local const char *substitute;

typedef mca_sharedfp_base_module_t *query_function(ompio_file_t *ompio, int *priority);

/* Copies of a component and of its module, which take their places. */
static struct wrapped {
    const char *name;
    mca_sharedfp_base_component_t component;
    mca_sharedfp_base_module_t module;
    query_function *stock_query;
    mca_sharedfp_base_module_file_open_fn_t stock_open;
} sm = {.name = "sm"}, lockedfile = {.name = "lockedfile"};

static int open_sm(ompi_communicator_t *comm, const char *name, int mode, opal_info_t *info,
                   ompio_file_t *ompio)
{
    return sm.stock_open(comm, substitute ? substitute : name, mode, info, ompio);
}

static int open_lockedfile(ompi_communicator_t *comm, const char *name, int mode, opal_info_t *info,
                           ompio_file_t *ompio)
{
    return lockedfile.stock_open(comm, substitute ? substitute : name, mode, info, ompio);
}

static mca_sharedfp_base_module_t *query(struct wrapped *wrapped, ompio_file_t *ompio,
                                         int *priority)
{
    const char *name = ompio->f_filename;
    HOTFIX_WRITE(ompio->f_filename, substitute ? substitute : name);
    const mca_sharedfp_base_module_t *module = wrapped->stock_query(ompio, priority);
    HOTFIX_WRITE(ompio->f_filename, name);
    if (!module)
        return NULL;
    pthread_mutex_lock(&mutex);
    if (!wrapped->stock_open) {
        wrapped->stock_open = module->sharedfp_file_open;
        wrapped->module = *module;
        wrapped->module.sharedfp_file_open = wrapped == &sm ? open_sm : open_lockedfile;
    }
    pthread_mutex_unlock(&mutex);
    return &wrapped->module;
}

static mca_sharedfp_base_module_t *query_sm(ompio_file_t *ompio, int *priority)
{
    return query(&sm, ompio, priority);
}

static mca_sharedfp_base_module_t *query_lockedfile(ompio_file_t *ompio, int *priority)
{
    return query(&lockedfile, ompio, priority);
}

static void wrap(struct wrapped *wrapped, query_function *our_query)
{
    const mca_sharedfp_base_component_t *stock =
        (const mca_sharedfp_base_component_t *)hotfix_loaded_component(
            &ompi_sharedfp_base_framework, wrapped->name);
    if (!stock || stock == &wrapped->component)
        return;
    wrapped->component = *stock;
    wrapped->component.sharedfpm_file_query = our_query;
    wrapped->stock_query = stock->sharedfpm_file_query;
    wrapped->stock_open = NULL;
    hotfix_substitute_component(&ompi_sharedfp_base_framework,
                                &wrapped->component.sharedfpm_version);
}

/* Call it with the mutex held. */
static enum hotfix_finding detect(const char *path, const char *last_part)
{
    if (hotfix_ompio_overruns_on_long_paths() &&
        strlen(path) + sizeof ".locktest.0" > STOCK_BUFFER &&
        hotfix_loaded_component(&ompi_sharedfp_base_framework, "lockedfile"))
        return HOTFIX_HIT;
    if ((hotfix_ompio_misreads_one_letter() && strlen(path) == 1) ||
        strlen(last_part) + LONGEST_SUFFIX > NAME_MAX || strlen(path) + LONGEST_SUFFIX > PATH_MAX)
        return HOTFIX_EXPOSED;
    const struct name *other;
    LIST_FOREACH (other, &open_names, link)
        if (strcmp(other->last_part, last_part) == 0)
            return HOTFIX_EXPOSED;
    return HOTFIX_SOUND;
}

/* Collective. Rank 0 numbers the files that it opens. Its process id may recur on other nodes, and
 * the id of its job in other jobs. */
static void choose_substitute(struct name *name, const struct opening *opening)
{
    static atomic_uint opened;
    unsigned numbers[] = {hotfix_runtime_self().jobid, hotfix_runtime_self().vpid,
                          (unsigned)getpid(), opened++};
    COLLECTIVE_ON(opening->comm, bcast, numbers, 4, MPI_UNSIGNED, 0);
    int length = (int)(name->last_part - opening->name);
    if (length > LONGEST_DIRECTORY) {
        char *directory = strndup(opening->name, (size_t)length);
        name->directory = directory ? open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
        free(directory);
        length = snprintf(name->substitute, sizeof name->substitute, "/proc/self/fd/%d/",
                          name->directory);
    } else {
        memcpy(name->substitute, opening->name, (size_t)length);
    }
    snprintf(name->substitute + length, sizeof name->substitute - (size_t)length,
             "ompio-%u-%u-%u-%u", numbers[0], numbers[1], numbers[2], numbers[3]);
}

static void forget(struct file *file)
{
    struct name *name = file->states[fix];
    pthread_mutex_lock(&mutex);
    LIST_REMOVE(name, link);
    pthread_mutex_unlock(&mutex);
    if (name->directory >= 0)
        close(name->directory);
    free(name);
}

static ssize_t open_file(struct file *file, const struct call *call)
{
    const char *path = call->opening->name, *slash = strrchr(path, '/');
    struct name *name = file->states[fix] = malloc(sizeof *name);
    if (!name)
        return MPI_ERR_NO_MEM;
    *name = (struct name){.last_part = slash ? slash + 1 : path, .directory = -1};
    pthread_mutex_lock(&mutex);
    enum hotfix_finding finding = detect(path, name->last_part);
    LIST_INSERT_HEAD(&open_names, name, link);
    if (repairs(file, fix)) {
        wrap(&sm, query_sm);
        wrap(&lockedfile, query_lockedfile);
    }
    pthread_mutex_unlock(&mutex);

    found(file, fix, finding, call);
    if (repairs(file, fix)) {
        choose_substitute(name, call->opening);
        substitute = name->substitute;
    }
    ssize_t status = pass_on(file, call);
    substitute = NULL;
    if (status != MPI_SUCCESS)
        forget(file);
    return status;
}

static ssize_t close_file(struct file *file, const struct call *call)
{
    ssize_t status = pass_on(file, call);
    forget(file);
    return status;
}

static const struct io_rule opening = {.actions = ON(OPEN), .traits = ALWAYS, .watch = open_file};
static const struct io_rule closing = {.actions = ON(CLOSE), .traits = ALWAYS, .watch = close_file};

const struct io_fix file_names_fix = {
    .base = {.id = FIX_file_names},
    .rules = RULES(&opening, &closing),
};
