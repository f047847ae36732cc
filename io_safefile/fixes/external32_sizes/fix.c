/* SPDX-License-Identifier: BSD-3-Clause */
/* In external32 a long has 4 bytes, a wide character 2, and a long double is an IEEE quadruple.
 * ompio lays out the view, moves the shared pointer, answers MPI_File_get_type_extent and fills the
 * status by the sizes in memory. Depending on the release, it also stores these types in other
 * formats.
 *
 * We give stock a view of types that have the stored sizes, and convert such data ourselves.
 *
 * Upstream: no report found. */
#include "io_safefile/fixes/external32_sizes/access.h"
#include "io_safefile/fixes/external32_sizes/stored_type.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/view.h"

#include <strings.h>

static const enum hotfix_id fix = FIX_external32_sizes;

static bool shrinks(MPI_Datatype type)
{
    return stored_size(type) != type->super.size;
}

/* The state is the view as the program set it, if stock has another. */
static void forget_view(struct file *file)
{
    struct view_arguments *own = file->states[fix];
    if (own) {
        OBJ_RELEASE(own->etype);
        OBJ_RELEASE(own->filetype);
    }
    free(own);
    file->states[fix] = NULL;
}

static ssize_t set_stored_view(struct file *file, const struct call *call)
{
    struct view_arguments stored = {stored_type(call->view->etype),
                                    stored_type(call->view->filetype), call->view->representation};
    struct call translated = *call;
    translated.view = &stored;
    ssize_t status = stored.etype && stored.filetype ? pass_on(file, &translated) : MPI_ERR_NO_MEM;
    release_type(stored.etype);
    release_type(stored.filetype);
    return status;
}

static ssize_t set_view(struct file *file, const struct call *call)
{
    const struct view_arguments *view = call->view;
    bool translates = strcasecmp(view->representation, "external32") == 0 &&
                      (shrinks(view->etype) || shrinks(view->filetype)) &&
                      found(file, fix, HOTFIX_EXPOSED, call);
    ssize_t status = translates ? set_stored_view(file, call) : pass_on(file, call);
    if (status != MPI_SUCCESS)
        return status;
    forget_view(file);
    struct view_arguments *own = file->states[fix] = translates ? malloc(sizeof *own) : NULL;
    if (own) {
        *own = *view;
        OBJ_RETAIN(own->etype);
        OBJ_RETAIN(own->filetype);
    }
    return translates && !own ? MPI_ERR_NO_MEM : status;
}

static ssize_t get_view(struct file *file, const struct call *call)
{
    const struct view_arguments *own = file->states[fix];
    ssize_t status = pass_on(file, call);
    if (own && status == MPI_SUCCESS) {
        release_type(call->view->etype);
        release_type(call->view->filetype);
        call->view->etype = copy_of_type(own->etype);
        call->view->filetype = copy_of_type(own->filetype);
    }
    return status;
}

static ssize_t close_file(struct file *file, const struct call *call)
{
    forget_view(file);
    return pass_on(file, call);
}

static enum hotfix_finding detect_type(struct file *file, const struct call *call)
{
    (void)file;
    return shrinks(call->type) ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static ssize_t get_type_extent(struct file *file, const struct call *call)
{
    struct call translated = *call;
    translated.type = stored_type(call->type);
    ssize_t status = translated.type ? pass_on(file, &translated) : MPI_ERR_NO_MEM;
    release_type(translated.type);
    return status;
}

static const struct io_rule new_view = {
    .actions = ON(SET_VIEW), .traits = ALWAYS, .watch = set_view};
static const struct io_rule old_view = {
    .actions = ON(GET_VIEW), .traits = ALWAYS, .watch = get_view};
static const struct io_rule closing = {.actions = ON(CLOSE), .traits = ALWAYS, .watch = close_file};
static const struct io_rule extent = {.actions = ON(GET_TYPE_EXTENT),
                                      .traits = EXTERNAL32,
                                      .detect = detect_type,
                                      .repair = get_type_extent};

const struct io_fix external32_sizes_fix = {
    .base = {.id = FIX_external32_sizes},
    .rules =
        RULES(&new_view, &old_view, &closing, &extent, &external32_accesses, &external32_transfers),
};
