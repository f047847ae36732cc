/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/engine/files.h"

#include "common/file_vote.h"
#include "io_safefile/engine/driver.h"
#include "io_safefile/engine/entries.h"
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/stock.h"

#define HOTFIX(id, ...) extern const struct io_fix id##_fix;
#include "common/catalogue/io.def"
#undef HOTFIX

static const struct io_fix *const fixes[] = {
#define HOTFIX(id, ...) &id##_fix,
#include "common/catalogue/io.def"
#undef HOTFIX
};

enum {
    FIX_COUNT = sizeof fixes / sizeof *fixes
};

/* Set when Open MPI's structures prove to be other than we know them. */
static atomic_bool has_stood_down;

static const char other_fields[] =
    "this Open MPI's files have other fields than the plugin expects; build ompi-hotfix with "
    "--with-ompi-source=TARBALL from its own source";

/* Peers learn of it in the next vote. */
static void stand_down(const char *why)
{
    hotfix_set own = hotfix_fixes_of(HOTFIX_IO);
    if (atomic_exchange(&has_stood_down, true))
        return;
    hotfix_stand_down_all(hotfix_without(own, hotfix->peer_fixes), why);
    for (int i = 0; i < FIX_COUNT; i++)
        hotfix_not_in_use(fixes[i]->base.id, why);
}

static void add_rules(struct file *file, const struct io_fix *fix)
{
    if (!repairs(file, fix->base.id) && !hotfix_is_observed(fix->base.id))
        return;
    for (const struct io_rule *const *rule = fix->rules; *rule; rule++) {
        file->rules[file->rule_count++] = (struct armed_rule){fix->base.id, *rule};
        for (int action = 0; action < ACTION_COUNT; action++)
            if ((*rule)->actions & ON(action))
                file->triggers[action] |= (*rule)->traits;
    }
}

static void tell_of_missing_plugin(ompi_communicator_t *comm, hotfix_set lost)
{
    static atomic_flag has_told = ATOMIC_FLAG_INIT;
    char ids[HOTFIX_IDS_SIZE];
    if (!hotfix_is_empty(lost) && comm->c_my_rank == 0 && !atomic_flag_test_and_set(&has_told))
        hotfix_say("a rank that opens a file with this one lacks mca_io_safefile.so or has another "
                   "build of it. That file is without %s.",
                   hotfix_format_ids(lost, ids));
}

static void choose_rules(struct file *file, ompi_communicator_t *comm, hotfix_set own,
                         hotfix_set everywhere)
{
    hotfix_set lost = hotfix_without(hotfix_intersection(own, hotfix->peer_fixes), everywhere);
    tell_of_missing_plugin(comm, lost);
    file->repairs = hotfix_without(own, lost);
    file->everywhere = everywhere;
    for (int i = 0; i < FIX_COUNT; i++)
        add_rules(file, fixes[i]);
}

static struct file *allocate_file(void)
{
    size_t size = sizeof(struct file);
    for (int i = 0; i < FIX_COUNT; i++)
        for (const struct io_rule *const *rule = fixes[i]->rules; *rule; rule++)
            size += sizeof(struct armed_rule);
    return calloc(1, size);
}

static int open_file(ompi_communicator_t *comm, const char *name, int mode, opal_info_t *info,
                     ompi_file_t *handle)
{
    struct file *file = has_stood_down ? NULL : allocate_file();
    hotfix_set own = {0};
    if (file)
        own = hotfix_intersection(hotfix_fixes_for(comm), hotfix_fixes_of(HOTFIX_IO));
    hotfix_set everywhere = hotfix_vote(comm, own);
    if (!file)
        return STOCK(open)(comm, name, mode, info, handle);

    file->handle = handle;
    file->ompio = hotfix_ompio_of(handle);
    file->references = 1;
    file->traits = ALWAYS;
    pthread_mutex_init(&file->mutex, NULL);
    choose_rules(file, comm, own, everywhere);
    int status = (int)pass_on(file, &(struct call){.action = OPEN,
                                                   .opening = &(struct opening){comm, name, mode},
                                                   .info = info});
    if (status == OMPI_SUCCESS && !hotfix_ompio_matches(handle, name))
        stand_down(other_fields);
    if (status != OMPI_SUCCESS || has_stood_down) {
        file_release(file);
        return status;
    }
    file->is_posix =
        HOTFIX_OMPIO_USES(file->ompio, f_fbtl_component, "posix") && read_sieve_parameters();
    file_refresh(file);
    replace_driver(file);
    replace_entries(file);
    return OMPI_SUCCESS;
}

static void disarm_fixes(void)
{
    for (int i = 0; i < FIX_COUNT; i++)
        hotfix_disarm(&fixes[i]->base);
}

void files_begin(void)
{
    bool has_ompio = hotfix_open_files_with(open_file, disarm_fixes);
    char why[HOTFIX_REASON_SIZE];
    if (hotfix_layouts_differ(hotfix->release, READS_DATATYPES | READS_REQUESTS, why, sizeof why))
        stand_down(why);
    else if (!hotfix_file_handles_match())
        stand_down(other_fields);
    for (int i = 0; i < FIX_COUNT && !has_stood_down; i++)
        if (hotfix_arm(&fixes[i]->base) && !has_ompio)
            hotfix_not_in_use(fixes[i]->base.id, "io/ompio is not in use");
}
