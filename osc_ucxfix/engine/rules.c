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

/* Returns the first rule that takes the operation over, or NULL. The program's own call is shown to
 * all rules, so its findings are the same whichever fixes repair. Its pieces have none. */
static const struct osc_rule *choose(const struct window *window, const struct operation *operation,
                                     uint64_t rules)
{
    const struct osc_rule *chosen = NULL;
    unsigned traits = traits_among(EVERY_TRAIT, window, operation);
    hotfix_set noted = {0};
    for (; rules && !(chosen && operation->phase); rules &= rules - 1) {
        const struct entry *entry = &table[__builtin_ctzll(rules)];
        const struct osc_rule *rule = entry->rule;
        if (!(rule->traits & traits))
            continue;
        enum hotfix_finding finding = rule->watch ? HOTFIX_SOUND : rule->detect(window, operation);
        if (finding != HOTFIX_SOUND && !operation->phase && !hotfix_in(noted, entry->fix)) {
            hotfix_add(&noted, entry->fix);
            note_operation(window, entry->fix, finding, operation);
        }
        if (!chosen &&
            (rule->watch || (finding != HOTFIX_SOUND && note_repair(window, entry->fix))))
            chosen = rule;
    }
    return chosen;
}

static int apply_rules(struct window *window, const struct operation *operation)
{
    uint64_t rules = window->rules & from_phase[operation->phase] & for_call[call_of(operation)] &
                     for_op[op_type_of(operation)];
    const struct osc_rule *rule = rules ? choose(window, operation, rules) : NULL;
    if (!rule)
        return operation_call(&window->stock, operation, window->win);
    struct operation taken = *operation;
    taken.phase = rule->phase + 1;
    return (rule->watch ? rule->watch : rule->repair)(window, &taken);
}

void rules_add(struct window *window, hotfix_set fixes)
{
    window->perform = apply_rules;
    for (int i = 0; i < rule_count; i++) {
        const struct osc_rule *rule = table[i].rule;
        if (!hotfix_in(fixes, table[i].fix) || (rule->applies && !rule->applies(window)))
            continue;
        window->rules |= UINT64_C(1) << i;
        if (!rule->on_demand)
            add_triggers(window, rule);
    }
}
