/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/engine/long_path.h"

#include "coll_safebasic/engine/findings.h"
#include "coll_safebasic/engine/fixes.h"
#include "coll_safebasic/engine/short_path.h"
#include "coll_safebasic/engine/traits.h"
#include "coll_safebasic/lib/names.h"
#include "coll_safebasic/lib/stock_request.h"
#include "coll_safebasic/lib/tags.h"

/* A walk through the rules that apply to a call's slot. */
struct walk {
    const struct stage *stages;
    uint32_t left; /* a bit for each that is still to come */
    int traits;
};

/* One copy of traits_of, for calls whose kind is known only at run time. */
static __attribute__((noinline)) int traits_of_any(const struct call *call)
{
    return traits_of(call);
}

static bool applies(const struct stage *stage, const struct call *call)
{
    const struct coll_rule *rule = stage->rule;
    return (has_fix(call, stage->fix) || hotfix_is_observed(stage->fix)) &&
           (rule->groups & (call->module->inter ? INTER : INTRA)) &&
           (!rule->is_needed || rule->is_needed()) && (!rule->applies || rule->applies(call));
}

/* MPI_Comm_idup may make a call from another thread at the same time, and then chooses alike. */
static __attribute__((cold)) void choose_rules(const struct call *call, int slot)
{
    safebasic_module_t *module = call->module;
    const struct stage *stages = safebasic_stages[slot];
    /* Only this path can give han the table that it expects; see lib/stock.c. */
    bool reaches_han = call->form == BLOCKING && (module->below[slot].module == module->han ||
                                                  is_kind(call, module->hidden_han_kinds));
    int triggers = reaches_han ? ANY_CALL : 0;
    uint32_t rules = 0;
    for (int i = 0; stages[i].rule; i++)
        if (applies(&stages[i], call)) {
            rules |= UINT32_C(1) << i;
            triggers |= stages[i].rule->triggers;
        }
    HOTFIX_ASSERT(triggers < RULES_NOT_CHOSEN);
    __atomic_store_n(&module->rules[slot], rules, __ATOMIC_RELAXED);
    __atomic_store_n(&module->triggers[slot], (uint16_t)triggers, __ATOMIC_RELEASE);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_CALLS, "%s on this communicator: %d rules, with triggers %#x",
                   safebasic_call_name(call->kind, call->form), __builtin_popcount(rules),
                   (unsigned)triggers);
}

static inline struct walk start_walk(const struct call *call, int traits)
{
    int slot = slot_of(call->kind, call->form);
    if (__atomic_load_n(&call->module->triggers[slot], __ATOMIC_ACQUIRE) == RULES_NOT_CHOSEN)
        choose_rules(call, slot);
    return (struct walk){safebasic_stages[slot],
                         __atomic_load_n(&call->module->rules[slot], __ATOMIC_RELAXED), traits};
}

/* The next rule that the call triggers, or NULL. */
static inline const struct stage *next_stage(struct walk *walk)
{
    while (walk->left) {
        const struct stage *stage = &walk->stages[__builtin_ctz(walk->left)];
        walk->left &= walk->left - 1;
        if (stage->rule->triggers & walk->traits)
            return stage;
    }
    return NULL;
}

static inline bool repairs(const struct stage *stage, const struct call *call)
{
    return stage->rule->repair && has_fix(call, stage->fix);
}

/* A rule that asks to repair, and the rules that come after it. */
struct request_to_repair {
    const struct stage *stage; /* NULL if there is none */
    enum diagnosis diagnosis;
    struct walk rest;
};

/* Shows the user's arguments to every rule, and reports what they find. */
static inline struct request_to_repair examine(struct repair *repair, struct walk walk)
{
    const struct call *call = &repair->call;
    struct request_to_repair first = {0};
    struct findings findings = {0};
    for (const struct stage *stage; (stage = next_stage(&walk));) {
        if (stage->rule->learn && has_fix(call, stage->fix)) {
            repair->plan.error = stage->rule->learn(call);
            if (repair->plan.error)
                return (struct request_to_repair){0};
        }
        enum diagnosis diagnosis = stage->rule->detect ? stage->rule->detect(call) : SOUND;
        if (diagnosis >= EXPOSED)
            hotfix_add(diagnosis == HIT ? &findings.hit : &findings.exposed, stage->fix);
        if (diagnosis != SOUND && !first.stage && repairs(stage, call))
            first = (struct request_to_repair){stage, diagnosis, walk};
    }
    if (!hotfix_is_empty(hotfix_union(findings.hit, findings.exposed)))
        safebasic_report(call, findings);
    return first;
}

static struct request_to_repair next_request(const struct call *call, struct walk walk)
{
    walk.traits = walk.left ? traits_of_any(call) : 0;
    for (const struct stage *stage; (stage = next_stage(&walk));) {
        enum diagnosis diagnosis = repairs(stage, call) ? stage->rule->detect(call) : SOUND;
        if (diagnosis != SOUND)
            return (struct request_to_repair){stage, diagnosis, walk};
    }
    return (struct request_to_repair){0};
}

static inline enum outcome apply_rules(struct repair *repair, struct request_to_repair next)
{
    const struct call *call = &repair->call;
    for (; next.stage && !repair->plan.error; next = next_request(call, next.rest)) {
        if (next.diagnosis != ASSISTING)
            hotfix_count(next.stage->fix);
        enum outcome outcome = next.stage->rule->repair(repair);
        HOTFIX_VERBOSE(HOTFIX_VERBOSE_CALLS, "%s %s %s", hotfix_catalogue[next.stage->fix].id,
                       outcome == REPLACED ? "replaces" : "adjusts",
                       safebasic_call_name(call->kind, call->form));
        if (outcome == REPLACED)
            return REPLACED;
    }
    return PASSED_ON;
}

/* For a call with no steps of ours: the user gets stock's own request. */
static inline int leave_to_stock(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (call->form != BLOCKING && repair->plan.holding_count > 0)
        return safebasic_start_with_holdings(repair);
    return after_stock(call, safebasic_call_stock(call, call->request));
}

static int follow_plan(struct repair *repair, enum outcome outcome)
{
    struct plan *plan = &repair->plan;
    if (outcome == PASSED_ON)
        safebasic_plan_stock(plan, &repair->call);
    if (repair->packed_result) {
        safebasic_plan_await(plan, 0);
        safebasic_plan_unpack(plan, repair->packed_result, repair->result);
    }
    if (plan->error)
        return plan->error;
    if (repair->call.form == BLOCKING)
        return safebasic_plan_run(plan);
    return safebasic_plan_submit(plan, &repair->call);
}

static int conclude(struct repair *repair, enum outcome outcome)
{
    struct plan *plan = &repair->plan;
    if (outcome == PASSED_ON)
        before_stock(&repair->call);
    int status = plan->error;
    if (status == OMPI_SUCCESS)
        status = outcome == REPLACED || plan->step_count > 0 || repair->packed_result
                     ? follow_plan(repair, outcome)
                     : leave_to_stock(repair);
    if (plan->steps || plan->holdings)
        safebasic_plan_free(plan);
    return status;
}

/* The findings are those of the whole call. */
static int run_part(const struct call *part)
{
    HOTFIX_ASSERT(part->form == BLOCKING);
    struct repair repair = {.call = *part, .run_part = run_part};
    repair.call.stock = *slot_below(part);
    return conclude(&repair, apply_rules(&repair, next_request(part, start_walk(part, 0))));
}

int safebasic_take_long_path(struct repair *repair)
{
    struct call *call = &repair->call;
    int traits = traits_of_any(call);
    repair->plan = (struct plan){0};
    repair->packed_result = NULL;
    repair->run_part = run_part;
    call->stock = *slot_below(call);
    enum outcome outcome = apply_rules(repair, examine(repair, start_walk(call, traits)));
    if (traits & TAG_ALARM)
        safebasic_set_tag_alarm(call->module);
    return conclude(repair, outcome);
}
