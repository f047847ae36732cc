/* SPDX-License-Identifier: BSD-3-Clause */
/* Whole files. A function that changes something complains and returns false if it cannot. */
#ifndef TOOL_FILES_H
#define TOOL_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* `bytes` also ends with a zero. It is NULL, with errno set, if the file could not be read. */
struct content {
    char *bytes;
    size_t size;
};

struct content read_file(const char *path);
struct content read_descriptor(int descriptor);
bool same_content(struct content a, struct content b);

/* True of a dangling link too. */
bool exists(const char *path);
bool same_file(const char *a, const char *b);
char *parent_of(const char *path);
const char *temporary_directory(void);

/* Makes a file that anyone can read, or one with the owner and permissions of the file `model`,
 * and waits until it is on the disk. Leaves nothing if it fails. */
bool write_file(const char *path, struct content content, const char *model);

/* Swaps in new content in one step, by way of the file that draft_of names. */
bool replace_file(const char *path, struct content content, const char *model);
char *draft_of(const char *path);

bool move_file(const char *from, const char *to);

/* Succeeds if there is no such file. */
bool remove_file(const char *path);

void remove_tree(const char *path);

#endif
