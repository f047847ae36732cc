/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective write and read move the bytes that the memory datatype names. With "shifted" its
 * data lies beyond its extent. Otherwise each element ends where the next one starts. */
#include "reproducers/io/lib/files.h"

enum {
    ELEMENTS = 10,
    INTS = 2 * ELEMENTS,
    ROOM = 4 * ELEMENTS
};

static int place_of(int index)
{
    return has_argument("shifted") ? index + 4 : index / 2 * 3 + index % 2 * 2;
}

REPRODUCER(fcoll_memory_types)
{
    int spread[ROOM] = {0}, packed[INTS], found[ROOM] = {0};
    MPI_Datatype pair, element;
    MPI_File file = open_marked_file(0, 0).handle;
    MPI_Offset offset = (MPI_Offset)world_rank * (MPI_Offset)sizeof packed;
    MUST(MPI_Type_create_indexed_block(2, 1, (int[]){place_of(0), place_of(1)}, MPI_INT, &pair));
    MUST(MPI_Type_create_resized(pair, 0, (place_of(2) - place_of(0)) * (MPI_Aint)sizeof(int),
                                 &element));
    MUST(MPI_Type_commit(&element));
    for (int i = 0; i < INTS; i++)
        spread[place_of(i)] = i + 1;
    reach_defect();
    MUST(MPI_File_write_at_all(file, offset, spread, ELEMENTS, element, MPI_STATUS_IGNORE));
    MUST(MPI_File_sync(file));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_File_read_at(file, offset, packed, INTS, MPI_INT, MPI_STATUS_IGNORE));
    for (int i = 0; i < INTS; i++)
        EXPECT_EQUAL(packed[i], i + 1);
    MUST(MPI_File_read_at_all(file, offset, found, ELEMENTS, element, MPI_STATUS_IGNORE));
    for (int i = 0; i < ROOM; i++)
        EXPECT_EQUAL(found[i], spread[i]);
    MUST(MPI_File_close(&file));
}
