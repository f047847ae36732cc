/* SPDX-License-Identifier: BSD-3-Clause */
/* A read that meets the end of the file completes in every form, with the count of what was there.
 */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/forms.h"

enum {
    PRESENT = 10,
    ASKED = 100
};

static void read_too_much(MPI_File file, MPI_Datatype filetype, const char *representation,
                          int present)
{
    int values[ASKED];
    MPI_Status status;
    MUST(MPI_File_set_view(file, 0, MPI_INT, filetype, representation, MPI_INFO_NULL));
    for (enum file_form form = FILE_FORM_COUNT; form-- > 0;) {
        values[present - 1] = 0;
        values[present] = 1;
        MUST(read_in_form(form, (struct file_access){file, 0, values, ASKED, MPI_INT}, &status));
        EXPECT_EQUAL(count_of(&status, MPI_INT), present);
        EXPECT_EQUAL(values[present - 1], -1);
        if (form >= FIRST_NONBLOCKING)
            EXPECT_EQUAL(values[present], 1);
    }
}

static void read_part_of_a_value(MPI_File file)
{
    int values[ASKED] = {0};
    MPI_Datatype spread;
    MUST(MPI_Type_vector(ASKED / 2, 1, 2, MPI_INT, &spread));
    MUST(MPI_Type_commit(&spread));
    MUST(MPI_File_set_view(file, 1, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL));
    MUST(read_in_form(I_AT, (struct file_access){file, 0, values, 1, spread}, MPI_STATUS_IGNORE));
    for (int i = 0; i < 2 * (PRESENT - 1); i++)
        EXPECT_EQUAL(values[i], i % 2 ? 0 : -1);
}

REPRODUCER(iread_eof)
{
    MPI_File file = open_marked_file(0, sizeof(int[PRESENT])).handle;
    reach_defect();
    read_too_much(file, MPI_INT, "native", PRESENT);
    read_too_much(file, resized(MPI_INT, sizeof(int[2])), "external32", PRESENT / 2);
    read_part_of_a_value(file);
    MUST(MPI_File_close(&file));
}
