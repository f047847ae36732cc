/* The shims on a stock window. */
#ifndef OSC_UCXFIX_FIXES_H
#define OSC_UCXFIX_FIXES_H

#include "osc_ucxfix/lib/operation.h"
#include "osc_ucxfix/selection.h"
#include "osc_ucxfix/stock.h"

/* Before stock makes the window. */
void prepare_hints(struct window *window, struct creation *new);
void prepare_rdma_regions(struct window *window, const struct creation *new);

/* Afterwards: each replaces the entries of the window's table that its fixes need. */
void mend_attach_refcount(struct window *window, ompi_osc_base_module_t *table);
void mend_rdma_regions(struct window *window, ompi_osc_base_module_t *table);
void mend_hints(struct window *window);
void mend_requests(struct window *window);
void mend_operations(struct window *window, ompi_osc_base_module_t *table);
void mend_progress(struct window *window, ompi_osc_base_module_t *table,
                   const ompi_osc_base_component_t *component);

/* An address in the library that holds this stock component. */
const void *code_of_stock(const char *name);

void progress_forget_redirection(void);

/* An operation passes through these in order. Each repairs it if need be, and calls the next. */
typedef int repair(struct window *window, const struct operation *operation);
repair repair_sizes, repair_layouts, repair_atomics, repair_hinted, repair_reach, repair_requests;

/* Branches of repair_layouts. */
repair pass_fetch_first;
int repair_pairs(struct window *window, const struct operation *operation, ompi_datatype_t *pair,
                 repair *otherwise);

bool rdma_computes_wrongly(const struct operation *operation);

/* Passes the operation on unless a datatype could not be made for it, and frees those that were. */
int pass_retyped(struct window *window, const struct operation *operation,
                 struct retyping *retyping, repair *next);

/* Both describe the buffers anew as `element`s, as far as the shortest goes. The first leaves out
 * `skip` elements at the start. The second goes on to repair_atomics. */
int pass_in_slices(struct window *window, const struct operation *operation,
                   ompi_datatype_t *element, size_t skip, repair *next);
int pass_by_runs(struct window *window, const struct operation *operation,
                 ompi_datatype_t *element);

/* For one of the pieces that an operation was cut into. If the whole has a request, the piece is
 * locally complete on return. */
int pass_piece(struct window *window, struct operation piece, repair *next);

/* For a request-based operation: passes it on without the request, and completes it by a flush. */
int pass_and_flush(struct window *window, struct operation operation, repair *next);

#endif
