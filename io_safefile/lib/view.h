/* SPDX-License-Identifier: BSD-3-Clause */
/* Positions in a file's view. A position counts the bytes that the view shows, and an offset those
 * of the whole file. */
#ifndef IO_SAFEFILE_VIEW_H
#define IO_SAFEFILE_VIEW_H

#include "io_safefile/lib/file.h"

static inline MPI_Offset etype_size(const struct file *file)
{
    return (MPI_Offset)HOTFIX_OMPIO_VIEW(file->ompio, f_etype_size);
}

static inline bool view_is_empty(const struct file *file)
{
    return HOTFIX_OMPIO_VIEW(file->ompio, f_view_size) == 0 ||
           HOTFIX_OMPIO_VIEW(file->ompio, f_view_extent) <= 0;
}

/* These two are for a view that is not empty. The copies of a filetype may overlap if it is only
 * read. */
bool tiles_overlap(const struct file *file);
MPI_Offset offset_of(const struct file *file, MPI_Offset position);

/* The first position that lies at `offset` or beyond. */
MPI_Offset position_of(const struct file *file, MPI_Offset offset);

/* What an element takes in external32. */
size_t stored_size(MPI_Datatype type);

/* What an access takes in the file. */
MPI_Offset bytes_in_file(const struct file *file, const struct call *access);

/* Where an access starts that is not SHARED. */
MPI_Offset start_of(const struct file *file, const struct call *access);

/* Moves the shared pointer past a SHARED access, and turns that into one AT_OFFSET. It leaves other
 * accesses alone, and those on sharedfp/individual. Ranks that do this fit with ranks that leave it
 * to stock. `total` may be NULL; on the rank that moves the pointer it gets how far. */
int fix_offset(struct file *file, struct call *access, MPI_Offset *total);

/* ompio's parameter io_ompio_NAME, or 0. */
MPI_Offset ompio_parameter(const char *name);

#endif
