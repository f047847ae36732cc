/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/check/file_place.h"

#include "tool/lib/files.h"
#include "tool/lib/printable.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* However the cases fall together, they need no more than this. */
static double mebibytes_needed(struct cases cases, size_t at_a_time)
{
    double largest = 0, total = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const char *room = directive(&cases.items[i], "@files");
        double own = room ? strtod(room, NULL) : 0;
        largest = own > largest ? own : largest;
        total += own;
    }
    return total < largest * (double)at_a_time ? total : largest * (double)at_a_time;
}

/* A full disk would make a case fail, and that would pass for a defect. */
static const char *problem_with(const char *directory, double needed)
{
    struct statvfs disk;
    char *trial = mkdtemp(text_of("%s/ompi-hotfix.XXXXXX", directory));
    if (!trial || rmdir(trial) != 0 || statvfs(directory, &disk) != 0)
        return strerror(errno);
    double room = (double)disk.f_bavail * (double)disk.f_frsize / (1 << 20);
    /* A file system without a size, such as ramfs, reports no blocks. */
    if (disk.f_blocks && room < needed)
        return text_of("it has %ld MiB free, and the cases need %.0f", (long)room, needed);
    return NULL;
}

struct file_place choose_file_place(const char *named, struct cases cases, size_t at_a_time)
{
    const char *given = named ? named : temporary_directory(), *directory = realpath(given, NULL);
    const char *reason =
        directory ? problem_with(directory, mebibytes_needed(cases, at_a_time)) : strerror(errno);
    if (!reason)
        return (struct file_place){.directory = directory};
    char *problem = text_of("cannot make files in \"%s\": %s", printable(given), reason);
    if (named)
        fail(EXIT_FAILURE, "%s", problem);
    return (struct file_place){.problem = text_of("%s; see --dir", problem)};
}
