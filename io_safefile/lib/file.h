/* SPDX-License-Identifier: BSD-3-Clause */
/* What we keep for a file that ompio has opened. */
#ifndef IO_SAFEFILE_FILE_H
#define IO_SAFEFILE_FILE_H

#include "common/plugin.h"
#include "io_safefile/lib/call.h"

#include <fcntl.h>

struct file {
    mca_fbtl_base_module_t driver; /* ompio's file points here, which is how we find ours */
    mca_fbtl_base_module_t *stock_driver;
    ompi_file_t *handle; /* MPI_FILE_NULL once it is closed */
    ompio_file_t *ompio;
    atomic_int references; /* the handle's, and one for each transfer */

    unsigned traits;
    unsigned triggers[ACTION_COUNT];
    hotfix_set repairs;    /* the fixes that repair here */
    hotfix_set everywhere; /* those that are known to repair on every rank of the file */

    bool is_posix;   /* its driver is fbtl/posix */
    bool aggregates; /* its view has another fcoll than individual */

    /* With threads, the mutex is held for each call that ompio holds its own for. */
    pthread_mutex_t mutex;
    struct flock lock;   /* with the trait LOCKED */
    unsigned form;       /* of the access in progress, as the program called it */
    MPI_Datatype type;   /* of that access, if it is NONBLOCKING */
    void *attachment;    /* a rule's, which the transfer of such an access takes over */
    atomic_int failure;  /* an error class that the access is to return, or 0 */
    atomic_int moving;   /* how many transfers are not over */
    MPI_Offset min_size; /* the file is known to be that long */
    bool size_is_fresh;  /* that was its size during this access */
    struct {
        MPI_Offset size, position;
    } end; /* where a file of that size ends in the view; the size is -1 for none */

    void *states[HOTFIX_COUNT]; /* each fix may keep one */

    int rule_count;
    struct armed_rule {
        enum hotfix_id fix;
        const struct io_rule *rule;
    } rules[];
};

static inline struct file *file_of_ompio(ompio_file_t *ompio)
{
    return (struct file *)HOTFIX_OMPIO(ompio, f_fbtl);
}

static inline struct file *file_of(ompi_file_t *handle)
{
    return file_of_ompio(hotfix_ompio_of(handle));
}

static inline bool has_everywhere(const struct file *file, enum hotfix_id fix)
{
    return hotfix_in(file->everywhere, fix);
}

static inline unsigned traits_of(const struct file *file, const struct call *call)
{
    bool aggregated = file->aggregates && (call->action == READ || call->action == WRITE) &&
                      (call->form & (COLLECTIVE | NONBLOCKING)) == COLLECTIVE;
    return file->traits | call->form | (aggregated ? AGGREGATED : 0);
}

/* The first failure of an access is the one that it reports. */
static inline void record_failure(struct file *file, int error_class)
{
    atomic_compare_exchange_strong(&file->failure, &(int){0}, error_class);
}

static inline int take_failure(struct file *file)
{
    return atomic_exchange(&file->failure, 0);
}

/* Makes a collective call on a communicator, with no error handler and no profiler. */
#define COLLECTIVE_ON(comm, name, ...)          \
    hotfix_comm_collectives(comm)->coll_##name( \
        __VA_ARGS__, comm, hotfix_comm_collectives(comm)->coll_##name##_module)

static inline int barrier(const struct file *file)
{
    mca_coll_base_comm_coll_t *table = hotfix_comm_collectives(file->ompio->f_comm);
    return table->coll_barrier(file->ompio->f_comm, table->coll_barrier_module);
}

void file_release(struct file *file);

/* Reads again what a new view or mode changes. */
void file_refresh(struct file *file);

/* Asks the file system. Returns -1 on an error. */
MPI_Offset file_size(struct file *file);

/* Makes progress until the file's asynchronous batches are over. */
void finish_transfers(struct file *file);

/* Whether ompio's driver takes locks on this file outside atomic mode. */
bool driver_locks(const struct file *file);

/* Takes the kind of lock that fbtl/posix takes, and keeps that from taking its own until
 * unlock_file: a process has only one lock on a byte. False if the file system has no locks. */
bool lock_file(struct file *file, bool writes, MPI_Offset start, MPI_Offset end);
void unlock_file(struct file *file);

#endif
