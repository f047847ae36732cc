/* How stock cuts and lays out data. Where it is right for any layout, packing only costs time. */
#ifndef SAFEBASIC_STOCK_LAYOUTS_H
#define SAFEBASIC_STOCK_LAYOUTS_H

#include "coll_safebasic/call.h"

/* Call once the stock components have registered their parameters. */
void safebasic_find_stock_parameters(void);

/* In bytes; 0 without han. */
size_t safebasic_han_segment(enum kind reduction);

/* Whether han's other gather has been chosen over its simple one. */
bool safebasic_han_gathers_in_tasks(void);

/* Whether the operation does not commute, and a parameter forces an algorithm that needs it to. */
bool safebasic_forced_out_of_order(const struct call *call);

/* Whether stock passes each block of this call whole to the pml, with the caller's own type. Its
 * messages are then the same as those of a peer that describes the blocks as bytes. */
bool safebasic_stock_takes_any_layout(const struct call *call, size_t block_bytes);

#endif
