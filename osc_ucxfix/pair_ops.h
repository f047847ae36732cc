/* MPI_MAXLOC and MPI_MINLOC for pairs that lie without their padding. */
#ifndef OSC_UCXFIX_PAIR_OPS_H
#define OSC_UCXFIX_PAIR_OPS_H

#include "common/host/headers.h"

/* For stock's walk over two datatypes, which hands over each run of pairs that touch. */
ompi_op_t *op_for_packed_pairs(const ompi_op_t *op);

/* For the next accumulate of this thread, in which stock counts the pairs in bytes. */
ompi_op_t *op_for_pair_bytes(ompi_op_t *op, ompi_datatype_t *pair, bool origin_is_packed);

#endif
