/* SPDX-License-Identifier: BSD-3-Clause */
/* Receives into no buffer at all. */
#ifndef REPRODUCERS_PML_LIB_EMPTY_RECEIVES_H
#define REPRODUCERS_PML_LIB_EMPTY_RECEIVES_H

#include "reproducers/pml/lib/receive_forms.h"

enum {
    LONGEST_MESSAGE = 300000
};

/* Collective on two ranks. Rank 0 sends `length` bytes, and rank 1 receives `count` of `type`. */
static inline void expect_class(enum receive_form form, int length, int count, MPI_Datatype type)
{
    static char memory[LONGEST_MESSAGE];
    struct receive receive = {form, memory, count, type, 0, .comm = MPI_COMM_WORLD};
    if (world_rank == 0) {
        MUST(MPI_Send(memory, length, MPI_BYTE, 1, 0, MPI_COMM_WORLD));
        return;
    }
    begin_receive(&receive);
    int class = end_receive(&receive);
    expect(class == (length > count ? MPI_ERR_TRUNCATE : MPI_SUCCESS),
           "%s of %d bytes into %d gave the class %d", form_name(form), length, count, class);
}

/* In each form, messages of several lengths go into 0 items of `type`, each after one that fits. */
static inline void expect_truncation_to_nothing(MPI_Datatype type)
{
    static const int lengths[] = {LONGEST_MESSAGE, 400, 1, 0};
    if (world_size != 2)
        give_up("%s needs 2 ranks", command_line[1]);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    reach_defect();
    for (enum receive_form form = 0; form < FORM_COUNT; form++)
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            expect_class(form, LONGEST_MESSAGE, LONGEST_MESSAGE, MPI_BYTE);
            expect_class(form, lengths[i], 0, type);
        }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

#endif
