/* SPDX-License-Identifier: BSD-3-Clause */
/* A nonblocking access may have an empty datatype. Its datatype may be freed at once, and a write
 * goes on when its request is freed. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/forms.h"

enum {
    PIECES = 2100 /* more than ompio posts at once */
};

static void free_early(struct shared_file file)
{
    static int zeros[PIECES];
    int values[] = {1, 1, 1};
    MPI_Request request;
    MUST(MPI_File_set_view(file.handle, 0, MPI_INT, resized(MPI_INT, sizeof(int[2])), "external32",
                           MPI_INFO_NULL));
    MUST(MPI_File_iwrite(file.handle, zeros, PIECES, MPI_INT, &request));
    MUST(MPI_Request_free(&request));
    MUST(MPI_File_sync(file.handle));
    EXPECT_EQUAL(bytes_other_than(MARK, file, 0, 2 * sizeof zeros), sizeof zeros);

    MPI_Datatype type = resized(MPI_INT, sizeof(int[2]));
    MUST(MPI_File_iread_at(file.handle, 0, values, 2, type, &request));
    MUST(MPI_Type_free(&type));
    for (int is_complete = false; !is_complete;)
        MPI_Request_get_status(request, &is_complete, MPI_STATUS_IGNORE);
    expect(values[0] == 0 && values[1] == 1 && values[2] == 0, "the read has stored other values");
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

REPRODUCER(file_requests)
{
    struct shared_file file = open_marked_file(0, 2 * sizeof(int[PIECES]));
    MPI_Status status;
    struct file_access nothing = {file.handle, 0, &(int){0}, 1, contiguous_ints(0)};
    reach_defect();
    for (enum file_form form = FILE_FORM_COUNT; form-- > 0;) {
        MUST(write_in_form(form, nothing, &status));
        MUST(read_in_form(form, nothing, &status));
        EXPECT_EQUAL(count_of(&status, MPI_BYTE), 0);
    }
    free_early(file);
    MUST(MPI_File_close(&file.handle));
}
