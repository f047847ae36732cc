/* SPDX-License-Identifier: BSD-3-Clause */
/* How a fix describes itself to the engine: as rules, each for one way in which stock fails.
 *
 * The engine keeps, for each collective of a communicator, the triggers of the rules that apply to
 * it. A call that has none of those traits goes straight to stock. Any other is shown to the detect
 * function of each rule that it triggers, and then repaired by those that ask for it. */
#ifndef SAFEBASIC_DESCRIPTOR_H
#define SAFEBASIC_DESCRIPTOR_H

#include "coll_safebasic/lib/repair.h"

/* What is special about a call. engine/traits.h works them out, in a few instructions each. Only
 * the arguments that this rank uses count, unless it says otherwise. */
enum trait {
    ANY_CALL = 1 << 0,
    IN_PLACE = 1 << 1,
    /* A block of a uniform collective or a reduction has no bytes, or a vector's type has none. */
    EMPTY = 1 << 2,
    /* A uniform collective has more than PIECE_BYTES in all, or a reduction half of that. */
    LARGE = 1 << 3,
    /* A broadcast is long enough for tuned's own rules to cut it, or libnbc is set to cut it. */
    LONG_BROADCAST = 1 << 4,
    /* A type's data is not plain bytes from its address on. For gathers, scatters, allgathers and
     * all-to-alls that are uniform, and for the derived types of reductions. */
    GAPS = 1 << 5,
    BEYOND_EXTENT = 1 << 6, /* besides, an element reaches into the next one's place */
    TWO_TYPES = 1 << 7,     /* the sides of a uniform collective or an allgatherv differ in type */
    DERIVED_BLOCK = 1 << 8, /* of an alltoallw */
    ONE_ADDRESS = 1 << 9,   /* for both buffers of an all-to-all that does not block */
    NONCOMMUTATIVE = 1 << 10,
    /* In place, the ignored type is NULL, or an allgather's ignored count is a number of its own.
     */
    ODD_IGNORED = 1 << 11,
    /* The communicator's next tag has come to a place that lib/tags.h names. */
    TAG_ALARM = 1 << 12,
    /* In a neighbour all-to-all, both neighbours in some dimension may be one process. */
    REPEATED_NEIGHBOR = 1 << 13
};

/* Sets of forms. */
enum {
    NOW = ONLY(BLOCKING),
    LATER = ONLY(NONBLOCKING) | ONLY(PERSISTENT),
    EVERY_FORM = NOW | LATER
};

enum groups {
    INTRA = 1,
    INTER = 2,
    INTRA_AND_INTER = INTRA | INTER
};

/* Rules repair in this order, and within a phase in that of the catalogue. */
enum phase {
    FIRST,        /* those that need the user's arguments, or choose the module below */
    EMPTY_BLOCKS, /* those that may find nothing to do */
    COUNTS,       /* and tags, which an empty call must not use up */
    LAYOUTS,
    ALGORITHM,
    PHASE_COUNT
};

/* What a rule makes of a call. Each but the first is repaired, if the fix repairs. */
enum diagnosis {
    SOUND,
    /* Stock would serve this rank well, but the repair of another rank or request needs its help.
     * The fix's counter stays as it is. */
    ASSISTING,
    /* Stock would serve it well too. It is repaired and counted, since all ranks must act alike, or
     * since the repair is simpler without the exception. */
    PRECAUTION,
    EXPOSED, /* HOTFIX_EXPOSED */
    HIT      /* HOTFIX_HIT */
};

enum outcome {
    PASSED_ON, /* perhaps rewritten, and with steps added in front of it */
    REPLACED   /* the plan holds all that the call has to do */
};

struct coll_rule {
    enum phase phase;
    int kinds, forms;
    enum groups groups;
    /* Whether this job can need it at all. NULL means yes. */
    bool (*is_needed)(void);
    /* Asked once for each collective of a communicator, so it reads only the call's kind, form,
     * communicator and module. NULL means yes. */
    bool (*applies)(const struct call *call);
    int triggers; /* any one of these traits */
    /* Runs before any rule detects, and only if the fix repairs. It may send messages to learn what
     * all ranks must know alike. Returns an MPI status. Most rules have none. */
    int (*learn)(const struct call *call);
    /* It sends nothing and leaves the call alone. Findings are those on the user's arguments; once
     * another rule has rewritten them, it is asked again whether to repair. */
    enum diagnosis (*detect)(const struct call *call);
    /* NULL for a rule that only reports what another has averted. */
    enum outcome (*repair)(struct repair *repair);
};

struct coll_fix {
    struct hotfix_fix base;
    const struct coll_rule *const *rules; /* up to a NULL */
    /* Why the job does not use what the fix mends, or NULL. May itself be NULL. */
    const char *(*why_idle)(void);
};

#define RULES(...)                    \
    (const struct coll_rule *const[]) \
    {                                 \
        __VA_ARGS__, NULL             \
    }

#endif
