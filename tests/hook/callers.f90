! SPDX-License-Identifier: BSD-3-Clause
! Through each of MPI's three Fortran interfaces, two ranks map a grid of one process.
subroutine map_with_header(rank)
    include 'mpif.h'
    integer :: rank, error
    call MPI_Cart_map(MPI_COMM_WORLD, 1, [1], [.false.], rank, error)
end subroutine

subroutine map_with_module(rank)
    use mpi
    integer :: rank, error
    call MPI_Cart_map(MPI_COMM_WORLD, 1, [1], [.false.], rank, error)
end subroutine

program callers
    use mpi_f08
    implicit none
    integer :: rank, mapped(3)
    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call map_with_header(mapped(1))
    call map_with_module(mapped(2))
    call MPI_Cart_map(MPI_COMM_WORLD, 1, [1], [.false.], mapped(3))
    if (any(mapped /= merge(0, MPI_UNDEFINED, rank == 0))) print '(a, 3i7)', 'WRONG', mapped
    call MPI_Finalize()
    print '(a)', 'PASS'
end program
