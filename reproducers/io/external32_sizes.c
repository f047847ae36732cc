/* SPDX-License-Identifier: BSD-3-Clause */
/* In external32 a long has 4 bytes, in offsets and in a view's holes too. A long double is an IEEE
 * quadruple, and a wide character has 2 bytes. */
#include "reproducers/io/lib/forms.h"

#include <arpa/inet.h>

/* The view shows the file's longs 0, 2, 3, 5 and so on. */
static void check_form(struct shared_file file, enum file_form form)
{
    long values[] = {form + 1, form + 2, form + 3}, got[3] = {0};
    uint32_t stored[6] = {0};
    MPI_Status status;
    MUST(write_in_form(form, (struct file_access){file.handle, 1, values, 3, MPI_LONG}, &status));
    EXPECT_EQUAL(pread(file.descriptor, stored, sizeof stored, 0), sizeof stored);
    expect(ntohl(stored[2]) == values[0] && ntohl(stored[3]) == values[1] &&
               ntohl(stored[5]) == values[2],
           "form %d has put the values elsewhere", form);
    EXPECT_EQUAL(count_of(&status, MPI_LONG), 3);
    MPI_Offset pointer = pointer_of_form(form, file.handle);
    expect(pointer == 4 || pointer == -1, "form %d has left its pointer at %lld", form, pointer);

    MUST(read_in_form(form, (struct file_access){file.handle, 2, got, 3, MPI_LONG}, &status));
    EXPECT_EQUAL(count_of(&status, MPI_LONG), 2);
    EXPECT_EQUAL(got[1], values[2]);
}

static void check_formats(struct shared_file file, enum file_form form)
{
    static const unsigned char wanted[18] = {0x3f, 0xff, 0x80, [17] = 'a'};
    unsigned char stored[sizeof wanted + 1];
    long double number = 1.5L, got = 0;
    MPI_Status status;
    MUST(MPI_File_set_size(file.handle, 0));
    MUST(write_in_form(form, (struct file_access){file.handle, 0, &number, 1, MPI_LONG_DOUBLE},
                       &status));
    MUST(write_in_form(form, (struct file_access){file.handle, 16, L"a", 1, MPI_WCHAR}, &status));
    EXPECT_EQUAL(pread(file.descriptor, stored, sizeof stored, 0), sizeof wanted);
    EXPECT_EQUAL(memcmp(stored, wanted, sizeof wanted), 0);
    MUST(read_in_form(form, (struct file_access){file.handle, 0, &got, 1, MPI_LONG_DOUBLE},
                      &status));
    expect(got == number, "form %d has read %Lg", form, got);
}

REPRODUCER(external32_sizes)
{
    struct shared_file file = open_marked_file(0, 0);
    MPI_Datatype etype, filetype;
    MPI_Offset displacement;
    MPI_Aint extent, lower_bound;
    char representation[MPI_MAX_DATAREP_STRING];
    MUST(MPI_Type_vector(2, 1, 2, MPI_LONG, &filetype));
    MUST(MPI_Type_commit(&filetype));
    reach_defect();
    MUST(MPI_File_set_view(file.handle, 0, MPI_LONG, filetype, "external32", MPI_INFO_NULL));
    MUST(MPI_Type_free(&filetype));
    MUST(MPI_File_get_view(file.handle, &displacement, &etype, &filetype, representation));
    MUST(MPI_Type_get_extent(filetype, &lower_bound, &extent));
    expect(etype == MPI_LONG && extent == sizeof(long[3]), "the view is not the one that was set");
    MUST(MPI_File_get_type_extent(file.handle, filetype, &extent));
    EXPECT_EQUAL(extent, 12);
    for (enum file_form form = 0; form < FILE_FORM_COUNT; form++)
        check_form(file, form);
    MUST(MPI_File_set_view(file.handle, 0, MPI_BYTE, MPI_BYTE, "external32", MPI_INFO_NULL));
    for (enum file_form form = 0; form < FILE_FORM_COUNT; form++)
        check_formats(file, form);
    MUST(MPI_File_close(&file.handle));
}
