/* The long path: a call goes through each fix that concerns its kind and form. */
#ifndef SAFEBASIC_REPAIR_H
#define SAFEBASIC_REPAIR_H

#include "coll_safebasic/plan.h"

struct repair {
    struct call call;
    struct plan plan; /* what happens before stock is called, or instead */

    struct hotfix_coll_slot stock; /* who gets the call */
    int private_tag;               /* for it to use instead of the communicator's next, or 0 */

    /* If the call now receives into scratch memory: where the user wants the result. */
    const char *packed_result;
    struct block result;
};

/* What a fix did with a call. */
enum outcome {
    PASSED_ON, /* perhaps rewritten, and with steps added in front of it */
    REPLACED   /* the plan holds all that the call has to do */
};

/* Runs or starts repair->call. The other fields need no value. */
int safebasic_repair(struct repair *repair);

/* Turns a reduction in place into one with two buffers. */
void safebasic_send_from_copy(struct repair *repair);

/* Calls stock with the repaired arguments. */
int safebasic_call_stock(const struct repair *repair, ompi_request_t **request);

#endif
