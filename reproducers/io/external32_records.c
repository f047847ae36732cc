/* SPDX-License-Identifier: BSD-3-Clause */
/* A file in external32 holds the values big-endian and without gaps, however many there are.
 * With "nonblocking", the accesses are. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/forms.h"

#include <arpa/inet.h>
#include <stddef.h>

struct record {
    char letter;
    int number;
};

enum {
    STORED_BYTES = 5,
    COUNT = 450000, /* more than two pieces of 1 MiB */
    FILE_BYTES = COUNT * STORED_BYTES
};

static MPI_Datatype record_type(MPI_Aint number_offset, MPI_Aint extent)
{
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, number_offset},
                           (MPI_Datatype[]){MPI_CHAR, MPI_INT}, &type);
    return resized(type, extent);
}

static int wrong_in_file(struct shared_file file, int first)
{
    static char stored[FILE_BYTES];
    int wrong = pread(file.descriptor, stored, FILE_BYTES, 0) != FILE_BYTES;
    for (ptrdiff_t i = 0; i < COUNT; i++) {
        uint32_t number;
        memcpy(&number, stored + i * STORED_BYTES + 1, sizeof number);
        wrong += stored[i * STORED_BYTES] != (char)i || ntohl(number) != first + i;
    }
    return wrong;
}

/* The first piece ends inside a block of three ints. */
static void write_blocks(MPI_File file, int *numbers)
{
    const int blocks = COUNT / 4;
    MPI_Datatype type;
    MUST(MPI_Type_vector(blocks, 3, 4, MPI_INT, &type));
    MUST(MPI_Type_commit(&type));
    for (int i = 0; i < 4 * blocks; i++)
        numbers[i] = i % 4 == 3 ? -1 : i - i / 4;
    MUST(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL));
    MUST(MPI_File_write_at(file, 0, numbers, 1, type, MPI_STATUS_IGNORE));
    MUST(MPI_File_read_at(file, 0, numbers, 3 * blocks, MPI_INT, MPI_STATUS_IGNORE));
    int wrong = 0;
    for (int i = 0; i < 3 * blocks; i++)
        wrong += numbers[i] != i;
    EXPECT_EQUAL(wrong, 0);
}

REPRODUCER(external32_records)
{
    struct record *records = scratch(COUNT + 1, sizeof *records);
    MPI_Datatype in_file = record_type(1, STORED_BYTES);
    struct shared_file file = open_marked_file(0, 0);
    struct file_access access = {file.handle, 0, records, COUNT,
                                 record_type(offsetof(struct record, number), sizeof *records)};
    MPI_Status status;
    MUST(MPI_File_set_view(file.handle, 0, in_file, in_file, "external32", MPI_INFO_NULL));
    reach_defect();
    enum file_form first = has_argument("nonblocking") ? I_OWN : OWN;
    for (enum file_form form = first; form <= first + SHARED; form++) {
        for (int i = 0; i < COUNT; i++)
            records[i] = (struct record){(char)i, (int)form + i};
        access.count = COUNT;
        MUST(write_in_form(form, access, &status));
        EXPECT_EQUAL(wrong_in_file(file, form), 0);
        EXPECT_EQUAL(pointer_of_form(form, file.handle), form == first + AT ? -1 : COUNT);

        memset(records, 0, COUNT * sizeof *records);
        access.count = COUNT + 1;
        MUST(read_in_form(form, access, &status));
        EXPECT_EQUAL(count_of(&status, access.type), COUNT);
        int wrong = 0;
        for (int i = 0; i < COUNT; i++)
            wrong += records[i].letter != (char)i || records[i].number != (int)form + i;
        EXPECT_EQUAL(wrong, 0);
    }
    write_blocks(file.handle, scratch(COUNT, sizeof(int)));
    MUST(MPI_File_close(&file.handle));
}
