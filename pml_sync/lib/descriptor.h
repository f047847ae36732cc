/* SPDX-License-Identifier: BSD-3-Clause */
/* How a fix of pml/sync describes itself to the engine.
 *
 * A fix is a list of hooks. A hook puts a function of the fix in front of one of Open MPI's, which
 * then calls it directly. So a fix costs nothing unless it is armed, and nothing at other sites. */
#ifndef PML_SYNC_DESCRIPTOR_H
#define PML_SYNC_DESCRIPTOR_H

#include "common/host/pml_fragments.h"
#include "common/lib/assertion.h"
#include "common/plugin.h"

enum stock_component {
    PML_OB1 = 1,
    PML_UCX = 2,
    BTL_TCP = 4, /* under pml/ob1 */
    PML_CM = 8,
    ANY_PML = 16
};

enum hook_site {
    SITE_PML = 1, /* an entry of mca_pml */
    SITE_TCP,     /* an entry of every module of btl/tcp, which all have the same functions */
    SITE_BTL,     /* an entry of the chosen modules of any btl */
    SITE_ARRIVAL, /* ob1's callback for the fragments that have one tag */
    SITE_IMPORT   /* libmpi's calls of a function of libopen-pal */
};

/* Make one with a macro below. Two fixes may share a hook if no other's comes between them. */
struct pml_hook {
    enum hook_site site;
    const char *name;
    size_t place;           /* the entry's offset, or the tag */
    void *next;             /* the variable in which the engine puts the function to go on to */
    void *repair, *observe; /* with NULL, the site stays as it is in that mode */
    unsigned only_with;     /* if not 0, a stock_component that the job must use */
    bool (*chooses)(const mca_btl_base_module_t *btl); /* for SITE_BTL */
};

/* The compiler checks the functions against the type of the site's. */
#define HOOK_FUNCTIONS(type, repairing, observing) \
    .repair = (void *)(1 ? (repairing) : (type)0), .observe = (void *)(1 ? (observing) : (type)0)
#define HOOK_NEXT(type, variable) .next = (1 ? &(variable) : (type *)0)
#define BTL_ENTRY_TYPE(entry) __typeof__(((mca_btl_base_module_t *)0)->entry)

#define PML_HOOK(entry, next, repair, observe)                                                    \
    .site = SITE_PML, .name = "mca_pml." #entry, .place = offsetof(mca_pml_base_module_t, entry), \
    HOOK_NEXT(__typeof__(mca_pml.entry), next),                                                   \
    HOOK_FUNCTIONS(__typeof__(mca_pml.entry), repair, observe)

#define TCP_HOOK(entry, next, repair, observe)                                               \
    .site = SITE_TCP, .name = "btl/tcp's " #entry,                                           \
    .place = offsetof(mca_btl_base_module_t, entry), HOOK_NEXT(BTL_ENTRY_TYPE(entry), next), \
    HOOK_FUNCTIONS(BTL_ENTRY_TYPE(entry), repair, observe)

/* `nexts` is a pointer to struct btl_function, in which the engine puts a table for next_for. */
#define BTL_HOOK(entry, chooser, nexts, repair, observe)                                          \
    .site = SITE_BTL, .name = "a btl's " #entry, .place = offsetof(mca_btl_base_module_t, entry), \
    .chooses = (chooser), HOOK_NEXT(struct btl_function *, nexts),                                \
    HOOK_FUNCTIONS(BTL_ENTRY_TYPE(entry), repair, observe)

/* `nexts` is an array with an element for each tag. */
#define ARRIVAL_HOOK(tag, nexts, repair, observe)                             \
    .site = SITE_ARRIVAL, .name = "ob1's callback for " #tag, .place = (tag), \
    HOOK_NEXT(mca_btl_base_module_recv_cb_fn_t, (nexts)[tag]),                \
    HOOK_FUNCTIONS(mca_btl_base_module_recv_cb_fn_t, repair, observe)

#define IMPORT_HOOK(function, next, repair, observe)                                  \
    .site = SITE_IMPORT, .name = #function, HOOK_NEXT(__typeof__(&(function)), next), \
    HOOK_FUNCTIONS(__typeof__(&(function)), repair, observe)

struct btl_function {
    const mca_btl_base_module_t *btl;
    void *function;
};

/* `btl` is in the table, since the hook was called through it. */
static inline void *next_for(const struct btl_function *nexts, const mca_btl_base_module_t *btl)
{
    for (; nexts->btl != btl; nexts++)
        HOTFIX_ASSERT(nexts->btl);
    return nexts->function;
}

/* A call passes the outer hooks first and the inner ones last. Within a layer, it passes them from
 * the end of the catalogue to its start. */
enum hook_layer {
    LAYER_INNER = -1,
    LAYER_OUTER
};

struct pml_fix {
    /* A local fix is armed once the pml is enabled, before it has a peer or a communicator. One of
     * scope HOTFIX_PEERS is armed when the component opens, where only SITE_IMPORT exists. Both are
     * disarmed before the pml is finalised. MPI Sessions may repeat this. */
    struct hotfix_fix base;
    unsigned components; /* the job must use one of these */
    /* If it is not NULL, it returns NULL or why a job that uses `components` has no use for it. */
    const char *(*why_unused)(unsigned components);
    /* If it is not NULL, it runs while what it publishes still reaches the peers, unless the fix
     * only observes. The job may yet turn out to use another pml. */
    void (*announce)(void);
    enum hook_layer layer;
    const struct pml_hook *hooks; /* ends with {0} */
};

#endif
