/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/findings.h"

#include "common/lib/assertion.h"
#include "osc_ucxfix/lib/stock.h"

#include <stdio.h>

struct shape {
    char text[MPI_MAX_OBJECT_NAME + 64];
};

/* The name of a derived type is the program's data, so it is left out. */
static struct shape shape_of(const char *role, const struct buffer *buffer, bool is_used)
{
    struct shape shape = {""};
    const ompi_datatype_t *type = buffer->type;
    if (is_used && ompi_datatype_is_predefined(type))
        snprintf(shape.text, sizeof shape.text, ", %s %zu %s", role, (size_t)buffer->count,
                 type->name);
    else if (is_used)
        snprintf(shape.text, sizeof shape.text, ", %s %zu of a derived type of %zu bytes", role,
                 (size_t)buffer->count, type->super.size);
    return shape;
}

void note_operation(const struct window *window, enum hotfix_id fix, enum hotfix_finding finding,
                    const struct operation *operation)
{
    static const char *const calls[CALL_COUNT] = {"MPI_Put",          "MPI_Get",
                                                  "MPI_Accumulate",   "MPI_Get_accumulate",
                                                  "MPI_Fetch_and_op", "MPI_Compare_and_swap",
                                                  "MPI_Rput",         "MPI_Rget",
                                                  "MPI_Raccumulate",  "MPI_Rget_accumulate"};
    bool has_op = op_type_of(operation) != OMPI_OP_NULL;
    NOTE_CALL(fix, finding, calls[call_of(operation)], "osc/%s%s%s%s%s%s",
              stock_name(window->component), has_op ? ", " : "",
              has_op ? operation->op->o_name : "",
              shape_of("origin", &operation->origin, sends(operation)).text,
              shape_of("target", &operation->target, true).text,
              shape_of("result", &operation->result, fetches(operation)).text);
}

void note_creation(const struct window *window, enum hotfix_id fix, enum hotfix_finding finding)
{
    static const char *const calls[] = {[MPI_WIN_FLAVOR_CREATE] = "MPI_Win_create",
                                        [MPI_WIN_FLAVOR_ALLOCATE] = "MPI_Win_allocate",
                                        [MPI_WIN_FLAVOR_DYNAMIC] = "MPI_Win_create_dynamic",
                                        [MPI_WIN_FLAVOR_SHARED] = "MPI_Win_allocate_shared"};
    NOTE_CALL(fix, finding, calls[window->flavor], "osc/%s, a group of %d",
              stock_name(window->component), window->ranks);
}

bool note_repair(const struct window *window, enum hotfix_id fix)
{
    HOTFIX_ASSERT(window || hotfix_catalogue[fix].scope == HOTFIX_LOCAL);
    if (!(window ? window_repairs(window, fix) : hotfix_is_on(fix)))
        return false;
    hotfix_count(fix);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_CALLS, "%s repairs a call", hotfix_catalogue[fix].id);
    return true;
}
