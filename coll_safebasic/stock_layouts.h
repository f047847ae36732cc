/* How stock cuts and lays out data. Where it is right for any layout, packing only costs time. */
#ifndef SAFEBASIC_STOCK_LAYOUTS_H
#define SAFEBASIC_STOCK_LAYOUTS_H

#include "coll_safebasic/call.h"

/* Call once the stock components have registered their parameters. */
void safebasic_find_stock_parameters(void);

/* In bytes; 0 without han. */
size_t safebasic_han_allreduce_segment(void);

/* Whether stock passes each block of this call whole to the pml, with the caller's own type. Its
 * messages are then the same as those of a peer that describes the blocks as bytes. */
bool safebasic_stock_takes_any_layout(const struct call *call, size_t block_bytes);

#endif
