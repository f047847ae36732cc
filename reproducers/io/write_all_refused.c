/* SPDX-License-Identifier: BSD-3-Clause */
/* If the system refuses a collective write, each rank whose data is lost gets an error. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    COUNT = 1024
};

REPRODUCER(write_all_refused)
{
    static int data[COUNT];
    need_ranks(3);
    MPI_File file = open_marked_file(0, 0).handle;
    /* Half of rank 0's data fits. */
    MPI_Offset start = REFUSED_OFFSET - (MPI_Offset)sizeof data / 2;
    refuse_far_writes();
    reach_defect();
    expect_refusal(MPI_File_write_at_all(file, start + world_rank * (MPI_Offset)sizeof data, data,
                                         COUNT, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_seek_shared(file, start, MPI_SEEK_SET));
    expect_refusal(MPI_File_write_ordered(file, data, COUNT, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_set_view(file, start + world_rank * (MPI_Offset)sizeof(int), MPI_INT,
                           resized(MPI_INT, (world_size + 1) * (MPI_Aint)sizeof(int)), "native",
                           MPI_INFO_NULL));
    expect_refusal(MPI_File_write_all(file, data, COUNT, MPI_INT, MPI_STATUS_IGNORE));
    /* The file stays usable. */
    MUST(MPI_File_write_at_all(file, 0, data, 1, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file));
}
