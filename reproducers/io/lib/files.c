/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/io/lib/files.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

static int make_file(char *name, off_t first, off_t size)
{
    size_t length = (size_t)(size - first);
    void *marks = memset(scratch(length, 1), MARK, length);
    int descriptor = mkstemp(name);
    if (descriptor < 0)
        give_up("cannot make a file in the working directory: %s", strerror(errno));
    if (pwrite(descriptor, marks, length, first) != (ssize_t)length || fsync(descriptor) != 0) {
        unlink(name);
        give_up("cannot write a file in the working directory");
    }
    return descriptor;
}

struct shared_file open_marked_file_for(int mode, off_t first, off_t size)
{
    char name[] = "./reproduce.XXXXXX";
    struct shared_file file = {.descriptor = world_rank == 0 ? make_file(name, first, size) : -1};
    MUST(MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD));
    MUST(MPI_File_open(MPI_COMM_WORLD, name, mode | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                       &file.handle));
    return file;
}

struct shared_file open_marked_file(off_t first, off_t size)
{
    return open_marked_file_for(MPI_MODE_RDWR, first, size);
}

MPI_File open_device(bool reads)
{
    char name[32];
    MPI_File file;
    snprintf(name, sizeof name, "reproduce.%ld", (long)getpid());
    if (world_rank == 0 && symlink(reads ? "/dev/zero" : "/dev/null", name) != 0)
        give_up("cannot make a link in the working directory");
    MUST(MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD));
    MUST(MPI_File_open(MPI_COMM_WORLD, name, reads ? MPI_MODE_RDONLY : MPI_MODE_WRONLY,
                       MPI_INFO_NULL, &file));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 0)
        unlink(name);
    return file;
}

long bytes_other_than(int byte, struct shared_file file, off_t first, off_t end)
{
    size_t length = (size_t)(end - first);
    unsigned char *bytes = scratch(length, 1);
    long changed = 0;
    if (pread(file.descriptor, bytes, length, first) < 0)
        give_up("cannot read the file: %s", strerror(errno));
    for (size_t i = 0; i < length; i++)
        changed += bytes[i] != byte;
    return changed;
}

void refuse_far_writes(void)
{
    signal(SIGXFSZ, SIG_IGN);
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){REFUSED_OFFSET, REFUSED_OFFSET}) != 0)
        give_up("cannot limit the size of files: %s", strerror(errno));
}

void expect_refusal(int result_of_write)
{
    expect(result_of_write != MPI_SUCCESS, "data was lost, and the write succeeded");
    made_progress();
}

void *untouched_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        give_up("cannot reserve %zu bytes of addresses", bytes);
    return memory;
}

void *repeated_memory(size_t bytes)
{
    const size_t part = 1 << 25;
    char *all = untouched_memory(bytes + part);
    void *first = mmap(NULL, part, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; at < bytes; at += part)
        if (mremap(first, 0, part, MREMAP_MAYMOVE | MREMAP_FIXED, all + at) == MAP_FAILED)
            give_up("cannot map memory twice");
    return all;
}

int count_of(const MPI_Status *status, MPI_Datatype type)
{
    int count;
    MUST(MPI_Get_count(status, type, &count));
    return count;
}
