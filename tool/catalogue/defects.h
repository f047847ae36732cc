/* The whole catalogue, with the text that the plugins leave out. */
#ifndef TOOL_DEFECTS_H
#define TOOL_DEFECTS_H

#include "common/catalogue.h"

struct defect {
    /* These are as in struct hotfix_entry. */
    const char *id;
    enum hotfix_plugin plugin;
    enum hotfix_scope scope;
    enum hotfix_default by_default;
    const char *releases;
    const char *symptom;
    enum hotfix_consequence consequences[HOTFIX_MOST_CONSEQUENCES];
    const char *cannot_observe;

    const char *reproducer; /* a program of reproducers/ */
    const char *calls;      /* the MPI calls that go wrong or lead to it, separated by spaces */
    const char *classes;    /* the error classes that a user sees, separated by spaces, or NULL */
    const char *messages;   /* pieces of the text that a user sees, one on each line, or NULL */
    const char *affected;   /* what a program or a site must do to meet it */
    const char *workaround; /* what avoids it without the plugins */
    const char *upstream;   /* the reports and commits in open-mpi/ompi, or "no report found" */
    int report;             /* the number of the main report, or 0 */
};

/* Indexed by enum hotfix_id. */
extern const struct defect fixed_defects[HOTFIX_COUNT];

#endif
