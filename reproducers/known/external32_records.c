/* SPDX-License-Identifier: BSD-3-Clause */
/* A file in external32 holds the values big-endian, without gaps. Stock converts them in pieces of
 * 1 MiB, and assumes that each piece is full even if a value did not fit at its end. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

#include <stddef.h>

struct record {
    char letter;
    int number;
};

enum {
    STORED_BYTES = 5,
    FEW = 100000,
    MANY = 5 * FEW
};

static MPI_Datatype record_type(MPI_Aint number_offset, MPI_Aint extent)
{
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, number_offset},
                           (MPI_Datatype[]){MPI_CHAR, MPI_INT}, &type);
    return resized(type, extent);
}

/* Every byte of a record is the same, and no record has the bytes of its neighbors. */
static bool is_stored(int records_per_call)
{
    struct record *records = scratch(MANY, sizeof *records);
    unsigned char *stored = scratch(MANY, STORED_BYTES);
    MPI_Datatype in_file = record_type(1, STORED_BYTES);
    MPI_Datatype in_memory = record_type(offsetof(struct record, number), sizeof *records);
    struct shared_file file = open_marked_file(0, 0);
    for (int i = 0; i < MANY; i++)
        memset(&records[i], (unsigned char)i, sizeof *records);
    MUST(MPI_File_set_view(file.handle, 0, in_file, in_file, "external32", MPI_INFO_NULL));
    for (int i = 0; i < MANY; i += records_per_call)
        MUST(MPI_File_write(file.handle, records + i, records_per_call, in_memory,
                            MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file.handle));
    ssize_t length = (ssize_t)MANY * STORED_BYTES;
    bool is_right = pread(file.descriptor, stored, (size_t)length, 0) == length;
    for (ssize_t i = 0; i < length; i++)
        is_right &= stored[i] == (unsigned char)(i / STORED_BYTES);
    return is_right;
}

REPRODUCER(external32_records)
{
    if (world_size != 1)
        give_up("external32_records needs 1 rank");
    expect_workaround(is_stored(FEW));
    reach_defect();
    expect(is_stored(MANY), "the file does not hold the records");
}
