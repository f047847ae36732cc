/* SPDX-License-Identifier: BSD-3-Clause */
/* Each rank updates one column of a PnetCDF variable of so many MiB. The others must stay. */
#include <mpi.h>
#include <pnetcdf.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COLUMNS = 256
};

static void must(int code)
{
    if (code == NC_NOERR)
        return;
    printf("ERROR %s\n", ncmpi_strerror(code));
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    int rank, ranks, file, sides[2], table;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Offset share = strtol(argv[1], NULL, 10) * 1024 / ranks, rows = share * ranks;
    MPI_Offset own_start[2] = {rank * share, 0}, own_size[2] = {share, COLUMNS};
    long count = share * COLUMNS, first = rank * count, damaged = 0;
    int *values = malloc((size_t)count * sizeof *values);
    must(values ? NC_NOERR : NC_ENOMEM);

    must(ncmpi_create(MPI_COMM_WORLD, "table.nc", NC_64BIT_DATA, MPI_INFO_NULL, &file));
    must(ncmpi_def_dim(file, "row", rows, &sides[0]));
    must(ncmpi_def_dim(file, "column", COLUMNS, &sides[1]));
    must(ncmpi_def_var(file, "table", NC_INT, 2, sides, &table));
    must(ncmpi_enddef(file));
    for (long i = 0; i < count; i++)
        values[i] = (int)(first + i);
    must(ncmpi_put_vara_int_all(file, table, own_start, own_size, values));
    must(ncmpi_sync(file));

    for (long i = 0; i < rows; i++)
        values[i] = -1;
    must(ncmpi_put_vara_int_all(file, table, (MPI_Offset[]){0, 2L * rank}, (MPI_Offset[]){rows, 1},
                                values));
    must(ncmpi_sync(file));

    must(ncmpi_get_vara_int_all(file, table, own_start, own_size, values));
    must(ncmpi_close(file));
    for (long i = 0; i < count; i++)
        damaged += values[i] != (i % 2 == 0 && i % COLUMNS < 2L * ranks ? -1 : first + i);
    MPI_Allreduce(MPI_IN_PLACE, &damaged, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0 && damaged)
        printf("WRONG: %ld of %ld values\n", damaged, count * ranks);
    else if (rank == 0)
        puts("PASS");
    free(values);
    MPI_Finalize();
    return 0;
}
