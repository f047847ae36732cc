/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/osc_private.h"

#include "common/host/imports.h"
#include "opal/mca/btl/base/base.h"

#include <string.h>

/* 5.0 has two more bytes at the end. */
bool rdma_peers_are_known(const void *code_of_rdma)
{
    const opal_class_t *class = hotfix_function_beside(code_of_rdma, "ompi_osc_rdma_peer_t_class");
    return class && class->cls_sizeof - sizeof(struct rdma_peer) <= sizeof(void *);
}

/* The size stands beside that of the whole state, at a place that differs by release. */
size_t rdma_region_size(const ompi_win_t *win, unsigned slots)
{
    enum {
        WORDS_SEARCHED = 48
    };
    const struct rdma_module *module = (const void *)win->w_osc_module;
    for (int i = 0; module->win == win && i < WORDS_SEARCHED; i++) {
        size_t sizes[2];
        memcpy(sizes, (const char *)(module + 1) + i * sizeof *sizes, sizeof sizes);
        if (sizes[0] >= RDMA_KEYLESS_REGION && sizes[0] <= RDMA_LARGEST_REGION &&
            sizes[1] == sizeof(struct rdma_state) + slots * sizes[0])
            return sizes[0];
    }
    return 0;
}

mca_btl_base_module_t *host_btl_named(const char *name)
{
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t)
        if (strcmp(selected->btl_component->btl_version.mca_component_name, name) == 0)
            return selected->btl_module;
    return NULL;
}

#ifdef MCA_BTL_BASE_TAG_ATOMIC

mca_btl_base_module_recv_cb_fn_t *host_atomics_receiver(void)
{
    mca_btl_active_message_callback_t *entry =
        &mca_btl_base_active_message_trigger[MCA_BTL_BASE_TAG_ATOMIC];
    return entry->cbfunc ? &entry->cbfunc : NULL;
}

struct atomic_message host_read_atomic(FRAGMENT_PARAMETERS)
{
    (void)btl;
    return (struct atomic_message){fragment->endpoint, fragment->des_segments->seg_addr.pval,
                                   fragment->des_segments->seg_len};
}

void host_deliver_atomic(mca_btl_base_module_recv_cb_fn_t receiver, mca_btl_base_module_t *btl,
                         const struct atomic_message *message)
{
    const mca_btl_base_segment_t segment = {{.pval = (void *)message->bytes}, message->size};
    receiver(btl, &(mca_btl_base_receive_descriptor_t){message->sender, &segment, 1,
                                                       MCA_BTL_BASE_TAG_ATOMIC, NULL});
}

#else /* 4.1 has no such messages. */

mca_btl_base_module_recv_cb_fn_t *host_atomics_receiver(void)
{
    return NULL;
}

struct atomic_message host_read_atomic(FRAGMENT_PARAMETERS)
{
    (void)btl, (void)tag, (void)fragment, (void)data;
    return (struct atomic_message){0};
}

void host_deliver_atomic(mca_btl_base_module_recv_cb_fn_t receiver, mca_btl_base_module_t *btl,
                         const struct atomic_message *message)
{
    (void)receiver, (void)btl, (void)message;
}

#endif
