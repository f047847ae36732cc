/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/diagnose/search.h"

#include <stdio.h>

/* What is less likely than this is not put down to chance. */
static const double too_unlikely = 0.01;

/* The search is for a set of fixes to switch: on for a cure, and off for a harm. */
struct search {
    struct experiment *experiment;
    bool is_cure;
    int passes_needed; /* in a row. One failure is enough. */
    struct sample *samples;
    size_t sample_count;
};

/* That all failures fall on one side, if the side makes no difference: Fisher's exact test. */
static double chance_of_one_side(int failures, int rounds)
{
    double chance = 1;
    for (int i = 0; i < failures; i++)
        chance *= (double)(rounds - i) / (2 * rounds - i);
    return chance;
}

static bool is_convincing(const struct sample *failing)
{
    return failing->failures == failing->runs ||
           chance_of_one_side(failing->failures, failing->runs) < too_unlikely;
}

/* How many runs a failure that comes and goes is unlikely to miss. */
static int passes_needed(const struct sample *failing, int repeats)
{
    double chance = 1;
    int runs = 0;
    while (chance > too_unlikely) {
        chance *= 1 - (double)failing->failures / failing->runs;
        runs++;
    }
    return runs > repeats ? runs : repeats;
}

/* The side that fails, or NULL if both or neither do. */
static const struct sample *only_failing(const struct diagnosis *diagnosis)
{
    if (!diagnosis->stock.failures == !diagnosis->fixed.failures)
        return NULL;
    return diagnosis->stock.failures ? &diagnosis->stock : &diagnosis->fixed;
}

/* The sides take turns, so that a change in the machine's load meets both. The fixes go first: a
 * run that passes shortens the wait for one that hangs. */
static void compare_sides(struct experiment *experiment, struct diagnosis *diagnosis, int repeats)
{
    for (int round = 0; round / RACE_PATIENCE < repeats; round++) {
        const struct sample *failing = only_failing(diagnosis);
        if (experiment->evidence.is_overruled ||
            (round >= repeats && (!failing || is_convincing(failing))))
            return;
        if (round == repeats)
            puts("The failure comes and goes, so it takes more runs.");
        run_once(experiment, &diagnosis->fixed);
        run_once(experiment, &diagnosis->stock);
    }
}

static struct sample *sample_of(struct search *search, hotfix_set switched)
{
    hotfix_set fixes =
        search->is_cure ? switched : hotfix_without(search->experiment->candidates, switched);
    for (size_t i = 0; i < search->sample_count; i++)
        if (hotfix_is_empty(hotfix_difference(search->samples[i].fixes, fixes)))
            return &search->samples[i];
    search->samples = resized(search->samples, search->sample_count + 1, sizeof *search->samples);
    search->samples[search->sample_count] = (struct sample){.fixes = fixes};
    return &search->samples[search->sample_count++];
}

static bool passes(struct search *search, hotfix_set switched)
{
    struct sample *sample = sample_of(search, switched);
    while (!sample->failures && sample->runs < search->passes_needed)
        run_once(search->experiment, sample);
    return !sample->failures;
}

static int append_ids(enum hotfix_id *order, int count, hotfix_set fixes)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_in(fixes, fix))
            order[count++] = fix;
    return count;
}

static hotfix_set with_first(hotfix_set set, const enum hotfix_id *order, int count)
{
    for (int i = 0; i < count; i++)
        hotfix_add(&set, order[i]);
    return set;
}

/* Lines the fixes up, and bisects for the shortest row that passes. Its last fix is needed, and
 * any others that are needed lie before it. The fixes that detected something come first. */
static hotfix_set smallest_switch(struct search *search)
{
    enum hotfix_id order[HOTFIX_COUNT];
    hotfix_set needed = {0}, candidates = search->experiment->candidates;
    hotfix_set suspects = hotfix_intersection(candidates, search->experiment->evidence.suspects);
    int suspect_count = append_ids(order, 0, suspects);
    int enough = append_ids(order, suspect_count, hotfix_without(candidates, suspects));
    while (enough > 0 && !passes(search, needed)) {
        for (int too_few = 0; enough - too_few > 1;) {
            bool tries_suspects = too_few < suspect_count && suspect_count < enough;
            int middle = tries_suspects ? suspect_count : (too_few + enough) / 2;
            if (passes(search, with_first(needed, order, middle)))
                enough = middle;
            else
                too_few = middle;
        }
        hotfix_add(&needed, order[--enough]);
    }
    return needed;
}

/* A search through a race also ends somewhere. So fresh runs must show that the set passes, and
 * that it fails without any one of its members. */
static bool is_confirmed(struct search *search, hotfix_set named)
{
    puts("Checking the result with fresh runs.");
    search->sample_count = 0;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        hotfix_set others = named;
        hotfix_remove(&others, fix);
        if (hotfix_in(named, fix) && passes(search, others))
            return false;
    }
    return passes(search, named);
}

static enum diagnosis_kind find_fixes(struct experiment *experiment, struct diagnosis *diagnosis,
                                      int repeats)
{
    const struct sample *failing = only_failing(diagnosis);
    struct search search = {.experiment = experiment,
                            .is_cure = failing->is_stock,
                            .passes_needed = passes_needed(failing, repeats)};
    hotfix_set none = {0};
    *sample_of(&search, search.is_cure ? experiment->candidates : none) = diagnosis->fixed;
    printf("It fails only %s. Looking for the fix that makes the difference.\n",
           search.is_cure ? "on stock" : "with the fixes");
    if (search.is_cure && passes(&search, none))
        return DIAGNOSIS_LOADING_CURES;
    if (!search.is_cure && !passes(&search, experiment->candidates))
        return DIAGNOSIS_LOADING_HARMS;

    diagnosis->named = smallest_switch(&search);
    if (repeats > 1 && !is_confirmed(&search, diagnosis->named))
        return DIAGNOSIS_CONTRADICTED;
    diagnosis->best = *sample_of(&search, diagnosis->named);
    if (diagnosis->best.failures)
        return DIAGNOSIS_CONTRADICTED;
    return search.is_cure ? DIAGNOSIS_CURED : DIAGNOSIS_HARMED;
}

static enum diagnosis_kind kind_without_difference(const struct diagnosis *diagnosis)
{
    int failures = diagnosis->stock.failures + diagnosis->fixed.failures;
    if (failures == 0)
        return DIAGNOSIS_NO_FAILURE;
    return failures == diagnosis->stock.runs + diagnosis->fixed.runs ? DIAGNOSIS_NOT_OURS
                                                                     : DIAGNOSIS_RACE;
}

struct diagnosis diagnose(struct experiment *experiment, int repeats)
{
    struct diagnosis diagnosis = {.stock.is_stock = true, .fixed.fixes = experiment->candidates};
    compare_sides(experiment, &diagnosis, repeats);
    const struct sample *failing = only_failing(&diagnosis);
    if (!failing)
        diagnosis.kind = experiment->evidence.had_fixes ? kind_without_difference(&diagnosis)
                                                        : DIAGNOSIS_NO_PLUGINS;
    else if (!is_convincing(failing))
        diagnosis.kind = DIAGNOSIS_TOO_RARE;
    else if (!experiment->evidence.is_overruled)
        diagnosis.kind = find_fixes(experiment, &diagnosis, repeats);
    if (experiment->evidence.is_overruled)
        diagnosis.kind = DIAGNOSIS_OVERRULED;
    return diagnosis;
}
