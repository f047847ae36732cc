/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/lib/file.h"

#include <errno.h>

void file_release(struct file *file)
{
    if (--file->references > 0)
        return;
    pthread_mutex_destroy(&file->mutex);
    free(file);
}

void file_refresh(struct file *file)
{
    ompio_file_t *ompio = file->ompio;
    file->end.size = -1;
    file->aggregates = !HOTFIX_OMPIO_USES(ompio, f_fcoll_component, "individual");
    file->traits = ALWAYS | (HOTFIX_OMPIO(ompio, f_atomicity) ? ATOMIC : 0) |
                   (HOTFIX_OMPIO(ompio, f_flags) & OMPIO_DATAREP_NATIVE ? 0 : EXTERNAL32);
}

static bool driver_locks_whole_file(const struct file *file)
{
    return file->is_posix && (HOTFIX_OMPIO(file->ompio, f_flags) & OMPIO_LOCK_ENTIRE_FILE);
}

bool driver_locks(const struct file *file)
{
    return driver_locks_whole_file(file) ||
           (file->is_posix && !(HOTFIX_OMPIO(file->ompio, f_flags) & OMPIO_LOCK_NEVER));
}

/* ompio locks whole files on NFS, where only a lock makes a client ask the server. Readers
 * share a lock, but a descriptor that only writes cannot take that kind. */
MPI_Offset file_size(struct file *file)
{
    MPI_Offset size;
    bool locked = driver_locks_whole_file(file) && !(file->traits & LOCKED) && !file->moving &&
                  (lock_file(file, false, 0, 0) || (errno == EBADF && lock_file(file, true, 0, 0)));
    if (HOTFIX_OMPIO(file->ompio, f_fs)->fs_file_get_size(file->ompio, &size) != OMPI_SUCCESS)
        size = -1;
    if (locked)
        unlock_file(file);
    file->min_size = size < 0 ? 0 : size;
    file->size_is_fresh = true;
    return size;
}

void finish_transfers(struct file *file)
{
    while (file->moving)
        opal_progress();
}

bool lock_file(struct file *file, bool writes, MPI_Offset start, MPI_Offset end)
{
    struct flock range = {.l_type = writes ? F_WRLCK : F_RDLCK, .l_whence = SEEK_SET};
    if (!driver_locks_whole_file(file)) {
        range.l_start = start;
        range.l_len = end - start;
    }
    /* Their locks would merge with this one. */
    finish_transfers(file);
    while (fcntl(file->ompio->fd, F_SETLKW, &range) != 0)
        if (errno == EDEADLK) /* with a lock that a request on another file holds */
            opal_progress();
        else if (errno != EINTR)
            return false;
    file->lock = range;
    file->traits |= LOCKED;
    return true;
}

void unlock_file(struct file *file)
{
    file->lock.l_type = F_UNLCK;
    fcntl(file->ompio->fd, F_SETLK, &file->lock);
    file->traits &= ~LOCKED;
}
