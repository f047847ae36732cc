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
        MUST(read_in_form(form, (struct file_access){file, 0, values, ASKED, MPI_INT}, &status));
        EXPECT_EQUAL(count_of(&status, MPI_INT), present);
        EXPECT_EQUAL(values[present - 1], -1);
    }
}

REPRODUCER(iread_eof)
{
    MPI_File file = open_marked_file(0, sizeof(int[PRESENT])).handle;
    reach_defect();
    read_too_much(file, MPI_INT, "native", PRESENT);
    read_too_much(file, resized(MPI_INT, sizeof(int[2])), "external32", PRESENT / 2);
    MUST(MPI_File_close(&file));
}
