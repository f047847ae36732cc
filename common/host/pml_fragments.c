#include "common/host/pml_fragments.h"

#include "ompi/mca/bml/base/base.h"

#include <stdatomic.h>
#include <string.h>

/* ob1's wire format, which is the same throughout a series. */
enum {
    TAG_EAGER = MCA_BTL_TAG_PML + 1,
    TAG_RENDEZVOUS_BY_GET = MCA_BTL_TAG_PML + 3,
    TAG_EXTENDED = MCA_BTL_TAG_PML + 10,
    INDEX_AT = 2,
    EXTENDED_ID_AT = 8,
    EXTENDED_HEADER_SIZE = 32
};

enum {
    PREDEFINED_COMMUNICATORS = 3
};

static mca_btl_active_message_callback_t ob1[TAG_EXTENDED + 1];
static mca_bml_base_module_register_fn_t stock_register;
static hotfix_fragment_filter *filter;
static hotfix_fragment_source *source;
static mca_btl_base_module_recv_cb_fn_t attributed[TAG_EXTENDED + 1];
static bool filter_indexed, filter_extended;
static atomic_bool is_open[UINT16_MAX + 1];

static uint16_t index_in(const mca_btl_base_segment_t *segments)
{
    uint16_t index;
    memcpy(&index, (const char *)segments->seg_addr.pval + INDEX_AT, sizeof index);
    return index;
}

static bool goes_straight(const mca_btl_base_segment_t *segments)
{
    return OPAL_LIKELY(atomic_load_explicit(&is_open[index_in(segments)], memory_order_acquire));
}

static bool is_taken(struct hotfix_fragment *fragment)
{
    const mca_btl_base_segment_t *first = fragment->segments;
    if (fragment->tag != TAG_EXTENDED) {
        fragment->context.sub = index_in(first);
        return filter(fragment);
    }
    /* A bare header answers a message of ours, so its communicator is ready, or gone. */
    if (first->seg_len <= EXTENDED_HEADER_SIZE)
        return false;
    memcpy(&fragment->context, (const char *)first->seg_addr.pval + EXTENDED_ID_AT,
           sizeof fragment->context);
    return filter(fragment);
}

/* Every message passes on_indexed, so it stays free of a stack frame: examine is not inlined. */
#if OMPI_MAJOR_VERSION >= 5

__attribute__((noinline)) static void examine(mca_btl_base_module_t *btl,
                                              const mca_btl_base_receive_descriptor_t *arrival)
{
    struct hotfix_fragment fragment = {
        btl, arrival->tag, {0, 0}, arrival->des_segments, arrival->des_segment_count};
    if (!is_taken(&fragment))
        ob1[arrival->tag].cbfunc(btl, arrival);
}

static void on_indexed(mca_btl_base_module_t *btl, const mca_btl_base_receive_descriptor_t *arrival)
{
    if (goes_straight(arrival->des_segments))
        ob1[arrival->tag].cbfunc(btl, arrival);
    else
        examine(btl, arrival);
}

static void attribute(mca_btl_base_module_t *btl, const mca_btl_base_receive_descriptor_t *arrival)
{
    attributed[arrival->tag](source ? source(btl) : btl, arrival);
}

void hotfix_fragment_deliver(const struct hotfix_fragment *fragment)
{
    mca_btl_base_receive_descriptor_t arrival = {.des_segments = fragment->segments,
                                                 .des_segment_count = fragment->segment_count,
                                                 .tag = fragment->tag,
                                                 .cbdata = ob1[fragment->tag].cbdata};
    ob1[fragment->tag].cbfunc(fragment->btl, &arrival);
}

struct hotfix_context hotfix_comm_index(ompi_communicator_t *comm)
{
    return (struct hotfix_context){0, comm->c_index};
}

struct hotfix_context hotfix_comm_extended_id(ompi_communicator_t *comm)
{
    return (struct hotfix_context){comm->c_contextid.cid_base, comm->c_contextid.cid_sub.u64};
}

#else

__attribute__((noinline)) static void examine(mca_btl_base_module_t *btl, mca_btl_base_tag_t tag,
                                              mca_btl_base_descriptor_t *arrival, void *data)
{
    struct hotfix_fragment fragment = {
        btl, tag, {0, 0}, arrival->des_segments, arrival->des_segment_count};
    if (!is_taken(&fragment))
        ob1[tag].cbfunc(btl, tag, arrival, data);
}

static void on_indexed(mca_btl_base_module_t *btl, mca_btl_base_tag_t tag,
                       mca_btl_base_descriptor_t *arrival, void *data)
{
    if (goes_straight(arrival->des_segments))
        ob1[tag].cbfunc(btl, tag, arrival, data);
    else
        examine(btl, tag, arrival, data);
}

static void attribute(mca_btl_base_module_t *btl, mca_btl_base_tag_t tag,
                      mca_btl_base_descriptor_t *arrival, void *data)
{
    attributed[tag](source ? source(btl) : btl, tag, arrival, data);
}

void hotfix_fragment_deliver(const struct hotfix_fragment *fragment)
{
    mca_btl_base_descriptor_t arrival = {.des_segments =
                                             (mca_btl_base_segment_t *)fragment->segments,
                                         .des_segment_count = fragment->segment_count};
    ob1[fragment->tag].cbfunc(fragment->btl, fragment->tag, &arrival, ob1[fragment->tag].cbdata);
}

struct hotfix_context hotfix_comm_index(ompi_communicator_t *comm)
{
    return (struct hotfix_context){0, comm->c_contextid};
}

struct hotfix_context hotfix_comm_extended_id(ompi_communicator_t *comm)
{
    (void)comm;
    return (struct hotfix_context){0, 0};
}

#endif

/* ob1 registers its callbacks anew in every add_procs, while other threads may be receiving. */
static int register_callback(mca_btl_base_tag_t tag, mca_btl_base_module_recv_cb_fn_t callback,
                             void *data)
{
    if (source && (tag == HOTFIX_TAG_RENDEZVOUS || tag == TAG_EXTENDED)) {
        attributed[tag] = callback;
        callback = attribute;
    }
    bool indexed = tag == TAG_EAGER || tag == HOTFIX_TAG_RENDEZVOUS || tag == TAG_RENDEZVOUS_BY_GET;
    if (indexed ? !filter_indexed : tag != TAG_EXTENDED || !filter_extended)
        return stock_register(tag, callback, data);
    ob1[tag] = (mca_btl_active_message_callback_t){callback, data};
    return stock_register(tag, indexed ? on_indexed : examine, data);
}

static void watch_registrations(void)
{
    if (mca_bml.bml_register != register_callback)
        stock_register = mca_bml.bml_register;
    mca_bml.bml_register = register_callback;
}

void hotfix_fragments_attribute(hotfix_fragment_source *new_source)
{
    source = new_source;
    if (source)
        watch_registrations();
}

void hotfix_fragments_filter(hotfix_fragment_filter *new_filter, bool indexed, bool extended)
{
    /* The table is touched only after an earlier session has used it. */
    if (filter)
        memset((void *)is_open, 0, sizeof is_open);
    for (int index = 0; index < PREDEFINED_COMMUNICATORS; index++)
        is_open[index] = true;
    filter = new_filter;
    filter_indexed = indexed;
    filter_extended = extended;
    watch_registrations();
}

void hotfix_fragments_set_open(struct hotfix_context index, bool open)
{
    if (index.sub >= PREDEFINED_COMMUNICATORS && index.sub <= UINT16_MAX)
        is_open[index.sub] = open;
}

bool hotfix_fragments_are_open(struct hotfix_context index)
{
    return is_open[index.sub];
}

bool hotfix_index_is_taken(struct hotfix_context index)
{
    return opal_pointer_array_get_item(&ompi_mpi_communicators, (int)index.sub) != NULL;
}
