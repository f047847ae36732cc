/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/lib/descriptor.h"

#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/stock.h"

#include <errno.h>

ssize_t judge_batch(struct file *file, const struct batch *batch)
{
    if (batch->result >= 0 && (!batch->writes || (size_t)batch->result == bytes_of_batch(batch)))
        return batch->result;
    return pass_on(file, &(struct call){.action = FAILED_BATCH, .batch = batch});
}

static ssize_t reach_stock(struct file *file, const struct call *call)
{
    if (call->action != READ_BATCH && call->action != WRITE_BATCH)
        return stock_call(file, call);
    struct batch batch = *call->batch;
    batch.result = stock_batch(file, &batch);
    batch.error = errno;
    return batch.request ? batch.result : judge_batch(file, &batch);
}

ssize_t pass_on(struct file *file, const struct call *call)
{
    unsigned traits = traits_of(file, call);
    if (!(traits & file->triggers[call->action]))
        return reach_stock(file, call);
    for (int i = call->next_rule; i < file->rule_count; i++) {
        const struct io_rule *rule = file->rules[i].rule;
        if (!(rule->actions & ON(call->action)) || !(rule->traits & traits))
            continue;
        struct call later = *call;
        later.next_rule = i + 1;
        if (rule->watch)
            return rule->watch(file, &later);
        if (found(file, file->rules[i].fix, rule->detect(file, call), call))
            return rule->repair(file, &later);
    }
    return reach_stock(file, call);
}

ssize_t pass_batch(struct file *file, const struct call *within, const struct batch *batch)
{
    return pass_on(file, &(struct call){
                             .action = batch->writes ? WRITE_BATCH : READ_BATCH,
                             .form = (batch->count > 1 ? SEVERAL_PIECES : 0) |
                                     (batch->request ? ASYNCHRONOUS : 0),
                             .next_rule = within ? within->next_rule : 0,
                             .batch = batch,
                         });
}
