/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/engine/rules.h"

#include "common/lib/assertion.h"
#include "osc_ucxfix/engine/entries.h"
#include "osc_ucxfix/engine/fixes.h"

enum {
    MOST_RULES = 64 /* a set of rules is one word */
};

/* By phase, and within one in the catalogue's order. */
static struct entry {
    const struct osc_rule *rule;
    enum hotfix_id fix;
} table[MOST_RULES];
static int rule_count;

/* The rules that name a call or an operation, and those from a phase on. */
static uint64_t for_call[CALL_COUNT], for_op[OP_TYPE_COUNT], from_phase[PHASE_COUNT + 1];

static void enter(const struct osc_rule *rule, enum hotfix_id fix)
{
    HOTFIX_ASSERT(rule_count < MOST_RULES && rule->calls && rule->ops && rule->traits);
    HOTFIX_ASSERT(rule->watch ? !rule->detect && !rule->repair : rule->detect && rule->repair);
    uint64_t place = UINT64_C(1) << rule_count;
    table[rule_count++] = (struct entry){rule, fix};
    for (unsigned call = 0; call < CALL_COUNT; call++)
        for_call[call] |= rule->calls >> call & 1 ? place : 0;
    for (unsigned op = 0; op < OP_TYPE_COUNT; op++)
        for_op[op] |= rule->ops >> op & 1 ? place : 0;
    for (unsigned phase = 0; phase <= rule->phase; phase++)
        from_phase[phase] |= place;
}

void rules_prepare(void)
{
    HOTFIX_ASSERT(MPI_NO_OP->op_type == OMPI_OP_NUM_OF_TYPES);
    rule_count = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        for (int i = 0; i < OSC_FIX_COUNT; i++)
            for (const struct osc_rule *const *rule = osc_fixes[i]->rules; rule && *rule; rule++)
                if ((*rule)->phase == phase)
                    enter(*rule, osc_fixes[i]->base.id);
}

/* Hands the operation to the first rule that takes it. The program's own call is shown to all the
 * rules, so its findings are the same whichever fixes repair. Its pieces have none. */
static __attribute__((noinline)) int
consult(struct window *window, const struct operation *operation, uint64_t rules, unsigned traits)
{
    const struct osc_rule *chosen = NULL;
    bool is_wanted_later = false;
    hotfix_set noted = {0};
    for (; rules; rules &= rules - 1) {
        const struct entry *entry = &table[__builtin_ctzll(rules)];
        const struct osc_rule *rule = entry->rule;
        if (!(rule->traits & traits))
            continue;
        if (!rule->watch) {
            enum hotfix_finding finding = rule->detect(window, operation);
            if (finding == HOTFIX_SOUND)
                continue;
            if (!operation->phase && !hotfix_in(noted, entry->fix))
                note_operation(window, entry->fix, finding, operation);
            hotfix_add(&noted, entry->fix);
        }
        if (chosen)
            is_wanted_later = true;
        else if (rule->watch || note_repair(window, entry->fix))
            chosen = rule;
    }
    if (!chosen)
        return operation_call(&window->stock, operation, window->win);
    struct operation taken = *operation;
    taken.phase = chosen->phase + 1;
    taken.traits = 0;
    taken.cleared = is_wanted_later ? NULL : &taken;
    return (chosen->watch ? chosen->watch : chosen->repair)(window, &taken);
}

static __attribute__((noinline)) int find_rules(struct window *window,
                                                const struct operation *operation)
{
    unsigned call = call_of(operation), op = op_type_of(operation);
    uint64_t rules = window->rules & from_phase[operation->phase] & for_call[call] & for_op[op];
    unsigned traits = operation->traits;
    if (rules && !traits)
        traits = traits_among(window->triggers[call][op], window, operation);
    return traits ? consult(window, operation, rules, traits)
                  : operation_call(&window->stock, operation, window->win);
}

static int apply_rules(struct window *window, const struct operation *operation)
{
    return operation->cleared == operation ? operation_call(&window->stock, operation, window->win)
                                           : find_rules(window, operation);
}

void rules_add(struct window *window, hotfix_set fixes)
{
    window->perform = apply_rules;
    for (int i = 0; i < rule_count; i++) {
        const struct osc_rule *rule = table[i].rule;
        if (!hotfix_in(fixes, table[i].fix) || (rule->applies && !rule->applies(window)))
            continue;
        window->rules |= UINT64_C(1) << i;
        if (rule->traits != ON_DEMAND)
            add_triggers(window, rule);
    }
}
