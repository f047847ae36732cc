/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/stock.h"

#include <stdatomic.h>
#include <string.h>

/* The modules' classes, as they have been met. */
static const opal_class_t *_Atomic classes[STOCK_OTHER];

void safebasic_forget_stock(void)
{
    for (enum stock stock = 0; stock < STOCK_OTHER; stock++)
        classes[stock] = NULL;
}

enum stock safebasic_stock_of(const mca_coll_base_module_t *module)
{
    static const char *const names[STOCK_OTHER] = {
        [STOCK_TUNED] = "mca_coll_tuned_module_t",
        [STOCK_LIBNBC] = "ompi_coll_libnbc_module_t",
        [STOCK_HAN] = "mca_coll_han_module_t",
        [STOCK_BASIC] = "mca_coll_basic_module_t",
        [STOCK_INTER] = "mca_coll_inter_module_t",
        [STOCK_SELF] = "mca_coll_self_module_t",
        [STOCK_SYNC] = "mca_coll_sync_module_t",
        [STOCK_CUDA] = ("mca_coll_" HOTFIX_COLL_FOR_GPUS "_module_t")};
    if (!module)
        return STOCK_OTHER;
    const opal_class_t *class = module->super.obj_class;
    for (enum stock stock = 0; stock < STOCK_OTHER; stock++)
        if (atomic_load_explicit(&classes[stock], memory_order_relaxed) == class)
            return stock;
    for (enum stock stock = 0; stock < STOCK_OTHER; stock++)
        if (strcmp(class->cls_name, names[stock]) == 0) {
            classes[stock] = class;
            return stock;
        }
    return STOCK_OTHER;
}

enum stock safebasic_stock_serving(const struct call *call)
{
    const mca_coll_base_module_t *module = slot_below(call)->module;
    enum stock stock = safebasic_stock_of(module);
    while (stock == STOCK_SYNC || stock == STOCK_CUDA) {
        module = hotfix_coll_slot_under(call->comm, module, slot_of(call->kind, call->form)).module;
        stock = safebasic_stock_of(module);
    }
    return stock;
}

static __attribute__((noinline)) int hand_over_any(const struct call *call,
                                                   struct hotfix_coll_slot slot)
{
    return hand_over(call, slot);
}

/* Exchanges the slots that we took from han between the communicator's table and ours. */
static void swap_hans_slots(const struct call *call)
{
    struct hotfix_coll_slot *table = hotfix_coll_slots(call->comm), *below = call->module->below;
    for (unsigned kinds = (unsigned)call->module->han_kinds; kinds; kinds &= kinds - 1) {
        int slot = __builtin_ctz(kinds);
        struct hotfix_coll_slot held = table[slot];
        HOTFIX_WRITE(table[slot], below[slot]);
        below[slot] = held;
    }
}

/* When han finds that it cannot serve a communicator, it puts the modules under it into the table,
 * but only where it sees itself. Otherwise 5.0 repeats its search in every call, and 4.1 calls the
 * table again for ever. So han gets its slots back during a call, and we keep what it leaves. */
static int hand_over_to_han(const struct call *call, struct hotfix_coll_slot han)
{
    swap_hans_slots(call);
    int status = hand_over_any(call, han);
    swap_hans_slots(call);
    if (slot_below(call)->module != han.module)
        forget_rules(call->module);
    return status;
}

/* Under coll/cuda or coll/sync han never sees itself, so 4.1's hands a call that it cannot serve
 * back to the table, and to us. The second time it goes to the module under han. */
static int hand_over_above_han(const struct call *call, struct hotfix_coll_slot slot)
{
    safebasic_module_t *module = call->module;
    if (module->kinds_under_way & ONLY(call->kind))
        return hand_over_any(call, hotfix_coll_slot_under(call->comm, module->han, call->kind));
    module->kinds_under_way |= ONLY(call->kind);
    int status = hand_over_any(call, slot);
    module->kinds_under_way &= ~ONLY(call->kind);
    return status;
}

static int call_blocking(const struct call *call)
{
    if (call->stock.module == call->module->han)
        return hand_over_to_han(call, call->stock);
    if (is_kind(call, call->module->hidden_han_kinds))
        return hand_over_above_han(call, call->stock);
    return hand_over_any(call, call->stock);
}

/* The call still passes through coll/cuda and the others above tuned. It may contain a reduce. */
static int call_unsteered(const struct call *call)
{
    struct hotfix_tuned_steering *steering = hotfix_tuned_steering_of(call->module->tuned);
    const struct hotfix_tuned_setting none = {0};
    struct hotfix_tuned_setting own = hotfix_tuned_steer(steering, call->kind, none);
    struct hotfix_tuned_setting of_reduce = hotfix_tuned_steer(steering, REDUCE, none);
    int status = call_blocking(call);
    hotfix_tuned_steer(steering, REDUCE, of_reduce);
    hotfix_tuned_steer(steering, call->kind, own);
    return status;
}

int safebasic_call_stock(const struct call *call, ompi_request_t **request)
{
    if (call->form == BLOCKING)
        return call->unsteered ? call_unsteered(call) : call_blocking(call);
    struct call copy = *call;
    copy.request = request;
    if (!call->private_tag)
        return hand_over_any(&copy, call->stock);

    int32_t next = *call->module->next_tag;
    HOTFIX_WRITE(*call->module->next_tag, call->private_tag);
    int status = hand_over_any(&copy, call->stock);
    HOTFIX_WRITE(*call->module->next_tag, next);
    return status;
}
