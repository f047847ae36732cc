! SPDX-License-Identifier: BSD-3-Clause
! Meets self_alltoallw_offsets, as tests/common/logged.c does.
subroutine exchange_with_self()
    use mpi_f08
    integer :: out(16) = 7, in(16) = 0
    call MPI_Alltoallw(out, [1], [0], [MPI_INTEGER], in, [1], [4], [MPI_INTEGER], MPI_COMM_SELF)
    if (in(2) == 7) print '(a)', 'PASS'
end subroutine

program logged
    use mpi_f08
    call MPI_Init()
    call exchange_with_self()
    call MPI_Finalize()
end program
