/* SPDX-License-Identifier: BSD-3-Clause */
/* Any name that the file system accepts can be opened, and each open file has a shared pointer of
 * its own. The argument picks one kind of name. */
#include "reproducers/io/lib/files.h"

#include <limits.h>

static MPI_File create(const char *path)
{
    MPI_File file;
    MUST(MPI_File_open(MPI_COMM_WORLD, path,
                       MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                       &file));
    return file;
}

static void append_and_close(MPI_File file)
{
    MPI_Offset size;
    MUST(MPI_File_write_ordered(file, "a", 1, MPI_CHAR, MPI_STATUS_IGNORE));
    MUST(MPI_File_sync(file));
    MUST(MPI_File_get_size(file, &size));
    EXPECT_EQUAL(size, world_size);
    MUST(MPI_File_close(&file));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

static void open_twice(void)
{
    MPI_File first = create("twin"), second = create("twin");
    MPI_Offset position;
    MUST(MPI_File_write_ordered(first, "a", 1, MPI_CHAR, MPI_STATUS_IGNORE));
    MUST(MPI_File_get_position_shared(second, &position));
    EXPECT_EQUAL(position, 0);
    MUST(MPI_File_close(&first));
    MUST(MPI_File_close(&second));
}

static void open_long_names(void)
{
    char path[PATH_MAX] = "";
    size_t prefix = PATH_MAX / 2;
    for (size_t i = 0; i < prefix; i++)
        path[i] = i % 2 ? '/' : '.';
    path[prefix] = 'f';
    append_and_close(create(path));
    memset(path + prefix, 'f', NAME_MAX);
    append_and_close(create(path + prefix));
}

REPRODUCER(file_names)
{
    char directory[] = "reproduce.XXXXXX";
    if (world_rank == 0 && !mkdtemp(directory))
        give_up("cannot make a directory in the working directory");
    MUST(MPI_Bcast(directory, sizeof directory, MPI_CHAR, 0, MPI_COMM_WORLD));
    if (chdir(directory) != 0)
        give_up("cannot enter %s", directory);
    reach_defect();
    if (has_argument("long"))
        open_long_names();
    else if (has_argument("letter"))
        append_and_close(create("a"));
    else
        open_twice();
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 0 && chdir("..") == 0)
        EXPECT_EQUAL(rmdir(directory), 0);
}
