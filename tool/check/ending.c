/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/check/ending.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* The first of these that the output shows decides. A launcher may label each line. */
#define LINE_START "^([^ ]*[]:>] ?)?"
static const struct sign {
    const char *pattern;
    enum verdict verdict;
} signs[] = {
    {LINE_START "CANNOT RUN.*", VERDICT_NONE},
    {LINE_START "WRONG.*", VERDICT_WRONG},
    {"(Caught signal|Signal: |Assertion|exited on signal (6|7|11)).*", VERDICT_CRASH},
    {"FAILED rank [0-9]+: crash", VERDICT_CRASH},
    {LINE_START "HANG.*", VERDICT_HANG},
    {LINE_START "ERROR.*", VERDICT_ERROR},
};

static const char *matching_line(const char *output, const char *pattern)
{
    regex_t expression;
    regmatch_t match;
    if (regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        fail(EXIT_FAILURE, "out of memory");
    bool found = regexec(&expression, output, 1, &match, 0) == 0;
    regfree(&expression);
    return found ? text_of("%.*s", (int)(match.rm_eo - match.rm_so), output + match.rm_so) : NULL;
}

static struct ending judge(const struct test_case *test_case, struct job_result result)
{
    const char *words = matching_line(result.output, "[[:alpha:]].*");
    const char *needed = directive(test_case, "@output");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *line = matching_line(result.output, signs[i].pattern);
        if (line && (signs[i].verdict == VERDICT_NONE || !needed || strstr(result.output, needed)))
            return (struct ending){.verdict = signs[i].verdict, .detail = line};
    }
    if (result.status == JOB_CANNOT_MAKE_NAMESPACES || result.status == JOB_NOT_STARTED)
        return (struct ending){.detail = words ? words : "the job could not be started"};
    if (needed && !strstr(result.output, needed))
        return (struct ending){.detail = "the case could not set itself up"};
    if (result.status == JOB_TIMED_OUT)
        return (struct ending){.verdict = VERDICT_HANG, .detail = "stopped at its time limit"};
    if (result.status == 0 && matching_line(result.output, LINE_START "PASS"))
        return (struct ending){.verdict = VERDICT_PASS, .detail = ""};
    return (struct ending){.verdict = VERDICT_ERROR,
                           .detail =
                               text_of("exit status %d: %s", result.status, words ? words : "")};
}

static bool all_reached_before_a_failure(const struct test_case *test_case, const char *output)
{
    char *before = text_of("%s", output), *failure = strstr(before, "FAILED rank ");
    if (failure)
        *failure = '\0';
    for (long rank = strtol(test_case->ranks, NULL, 10); rank-- > 0;)
        if (!matching_line(before, text_of("REACHED rank %ld\r?$", rank)))
            return false;
    return true;
}

static bool failed_in(const char *way, const struct test_case *test_case, struct job_result result)
{
    const char *first = matching_line(result.output, "FAILED rank [0-9]+: [[:alpha:]]+");
    bool all_reached = all_reached_before_a_failure(test_case, result.output);
    bool timed_out = result.status == JOB_TIMED_OUT;
    /* Ranks also wait for one that has failed in another way, or is still setting up. */
    if (same_text(way, "hang"))
        return all_reached && (first ? strstr(first, ": hang") != NULL : timed_out);
    /* Open MPI may end the job itself, with its stack or without a word. */
    if (same_text(way, "crash") && (strstr(result.output, "[0] func:") ||
                                    (all_reached && !first && result.status && !timed_out)))
        return true;
    return matching_line(result.output, text_of("FAILED rank [0-9]+: %s\r?$", way));
}

struct ending ending_of(const struct test_case *test_case, struct job_result result)
{
    struct ending ending = judge(test_case, result);
    ending.result = result;
    ending.reached = strstr(result.output, "REACHED rank ");
    if (ending.reached && ending.verdict > VERDICT_PASS)
        for (size_t i = 0; i < test_case->ways.count; i++)
            ending.as_stated |= failed_in(test_case->ways.items[i], test_case, result);
    return ending;
}
