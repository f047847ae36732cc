! SPDX-License-Identifier: BSD-3-Clause
! The scatter on an intercommunicator that crashes coll/basic, from a Fortran main program.
program scatter
  use mpi_f08
  implicit none
  type(MPI_Comm) :: side, inter
  integer :: rank, blocks(2), mine

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_split(MPI_COMM_WORLD, min(rank, 1), rank, side)
  call MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, 1 - min(rank, 1), 1, inter)
  blocks = [10, 20]
  mine = 0
  call MPI_Scatter(blocks, 1, MPI_INTEGER, mine, 1, MPI_INTEGER, merge(MPI_ROOT, 0, rank == 0), inter)
  if (mine /= 10 * rank) error stop 'WRONG'
  call MPI_Finalize()
  if (rank == 0) print '(a)', 'PASS'
end program scatter
