/* SPDX-License-Identifier: BSD-3-Clause */
/* A write that the system refuses, wholly or in part, returns an error in every form. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/forms.h"

enum {
    COUNT = 8
};

static void write_across_the_limit(MPI_File file, MPI_Datatype filetype, const char *representation)
{
    static int data[COUNT];
    MPI_Status status;
    MUST(MPI_File_set_view(file, REFUSED_OFFSET - (MPI_Offset)sizeof data / 2, MPI_INT, filetype,
                           representation, MPI_INFO_NULL));
    for (enum file_form form = FILE_FORM_COUNT; form-- > 0;) {
        expect_refusal(
            write_in_form(form, (struct file_access){file, 0, data, COUNT, MPI_INT}, &status));
        MUST(write_in_form(form, (struct file_access){file, 0, data, 1, MPI_INT}, &status));
        EXPECT_EQUAL(count_of(&status, MPI_INT), 1);
    }
}

REPRODUCER(write_refused)
{
    MPI_Request request;
    MPI_File file = open_marked_file(0, 0).handle;
    refuse_far_writes();
    reach_defect();
    MUST(MPI_File_iwrite_at(file, REFUSED_OFFSET, "a", 1, MPI_CHAR, &request));
    expect_refusal(MPI_Wait(&request, MPI_STATUS_IGNORE));
    write_across_the_limit(file, MPI_INT, "native");
    write_across_the_limit(file, resized(MPI_INT, sizeof(int[2])), "external32");
    MUST(MPI_File_sync(file));
    MUST(MPI_File_close(&file));
}
