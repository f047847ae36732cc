/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/diagnose/verdict.h"

#include "tool/catalogue/defects.h"
#include "tool/lib/printable.h"

#include <stdio.h>
#include <string.h>

/* A headline that ends in a space goes on with the fixes that the search named. */
static const struct {
    bool is_answer;
    const char *headline, *advice;
} verdicts[] = {
    [DIAGNOSIS_CURED] = {true, "the job meets a defect of Open MPI, and is cured by ",
                         "Run it with the fixes, as in: ompi-hotfix run -- COMMAND"},
    [DIAGNOSIS_HARMED] = {true, "the job works on stock, and is harmed by ",
                          "Please report this to the maintainers of ompi-hotfix."},
    [DIAGNOSIS_NO_FAILURE] = {true, "the job did not fail, on stock or with the fixes.",
                              "If its results are wrong, name a check with --expect. If it fails "
                              "rarely, raise --repeat."},
    [DIAGNOSIS_NOT_OURS] = {true, "the job fails with the fixes as on stock. They do not cure it.",
                            "For the defects that are known and not fixed: ompi-hotfix explain "
                            "CALL_OR_ERROR"},
    [DIAGNOSIS_RACE] = {true, "the failure comes and goes, and the fixes do not end it.",
                        "That points to a race, in the program or in Open MPI."},
    [DIAGNOSIS_TOO_RARE] = {false, "none. The failure is too rare to tell a cause from chance.",
                            "Raise --repeat, or make the job fail more often."},
    [DIAGNOSIS_CONTRADICTED] = {false, "none. Later runs contradicted the first, as in a race.",
                                "Raise --repeat, and make sure that no run depends on the files of "
                                "an earlier one."},
    [DIAGNOSIS_LOADING_CURES] = {false, "none. The job also passes with every fix turned off.",
                                 "So no fix cures it. It may depend on timing, or on the layout of "
                                 "memory."},
    [DIAGNOSIS_LOADING_HARMS] = {true, "the plugins harm the job, even with every fix turned off.",
                                 "Run it without them, and please report this to the maintainers "
                                 "of ompi-hotfix."},
    [DIAGNOSIS_NO_PLUGINS] = {false, "none. No rank had a fix on, so every run was as on stock.",
                              "The job may end before MPI_Init, run in a container or on another "
                              "MPI, reset its environment, or have hotfix_log set for it.\n"
                              "Try: ompi-hotfix run -- ompi-hotfix status"},
    [DIAGNOSIS_OVERRULED] =
        {false, "none. The job does not let diagnose switch the fixes.",
         "Take hotfix_enable, hotfix_disable and hotfix_mode out of the script, "
         "or out of the site's override file."},
};

char *shown_command(struct list words)
{
    struct list shown = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = printable(words.items[i]);
        struct list pieces = {0};
        for (char *rest = text_of("%s", word); rest;)
            append(&pieces, strsep(&rest, "'"));
        bool is_plain = word[0] && !strpbrk(word, " !\"#$&'()*;<>?[\\]`{|}~");
        append(&shown, is_plain ? word : text_of("'%s'", joined(pieces, "'\\''")));
    }
    return joined(shown, " ");
}

static void print_sample(const char *label, const struct sample *sample)
{
    if (sample->failures)
        printf("  %s: failed %d of %d runs (%s)\n", label, sample->failures, sample->runs,
               joined(sample->ways, "; "));
    else if (sample->runs)
        printf("  %s: passed %d of %d runs\n", label, sample->runs, sample->runs);
}

static void print_cures(hotfix_set named)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct defect *defect = &fixed_defects[fix];
        if (!hotfix_in(named, fix))
            continue;
        printf("%s: %s.\n  Upstream: %s\n  Without the fix: %s\n", defect->id, defect->symptom,
               defect->upstream, defect->workaround);
        if (defect->by_default == HOTFIX_DEFAULT_OBSERVES)
            printf("  It only observes by default. Add: --mca hotfix_enable %s\n", defect->id);
    }
}

static void print_doubts(const struct experiment *experiment, const struct diagnosis *diagnosis)
{
    const struct list messages = experiment->evidence.messages;
    bool timed_out = diagnosis->stock.timeouts || diagnosis->fixed.timeouts;
    if (timed_out && (experiment->slowest_pass == 0 ||
                      (experiment->limit && 2 * experiment->slowest_pass > experiment->limit)))
        puts("A run that met the time limit may only have been slow. If so, raise --limit.");
    if (diagnosis->stock.runs == 1 && diagnosis->stock.failures != diagnosis->fixed.failures)
        puts("Single runs cannot tell this from a race.");
    for (size_t i = 0; i < messages.count; i++)
        printf("ompi-hotfix said: %s\n", printable(messages.items[i]));
}

bool print_verdict(const struct experiment *experiment, const struct diagnosis *diagnosis,
                   bool is_installed)
{
    const char *release = experiment->evidence.release;
    bool is_cure = diagnosis->kind == DIAGNOSIS_CURED,
         is_harm = diagnosis->kind == DIAGNOSIS_HARMED;
    char ids[HOTFIX_IDS_SIZE];
    hotfix_format_ids(diagnosis->named, ids);

    printf("\nVerdict: %s%s\n", verdicts[diagnosis->kind].headline,
           is_cure || is_harm ? text_of("%s.", ids) : "");
    printf("  Command: %s\n", shown_command(experiment->command));
    if (experiment->expect.count)
        printf("  Checked by: %s\n", shown_command(experiment->expect));
    printf("  Diagnosed by: ompi-hotfix %s%s\n", HOTFIX_VERSION,
           release ? text_of(", on Open MPI %s", printable(release)) : "");
    print_sample(is_installed ? "Stock (the installed plugins turned off)" : "Stock",
                 &diagnosis->stock);
    print_sample("All fixes", &diagnosis->fixed);
    if (is_cure || is_harm)
        print_sample(text_of(is_cure ? "Only %s" : "All but %s", ids), &diagnosis->best);
    if (is_cure)
        print_cures(diagnosis->named);
    if (is_harm)
        printf("Turn it off for this job: mpirun --mca hotfix_disable %s ...\n",
               joined(split(ids, ", "), ","));
    /* `run` keeps the site's settings, so it would change nothing where the plugins are there. */
    if (is_cure && is_installed)
        puts("The plugins are installed, and \"ompi-hotfix status\" shows whether jobs get the "
             "fix.\n"
             "If it only observes, add: --mca hotfix_mode repair --mca hotfix_observe none\n"
             "If hotfix_disable turns it off, take it out of that list.");
    else
        puts(verdicts[diagnosis->kind].advice);
    print_doubts(experiment, diagnosis);
    return verdicts[diagnosis->kind].is_answer;
}
