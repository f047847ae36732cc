#ifndef SAFEBASIC_MODULE_H
#define SAFEBASIC_MODULE_H

#include "common/plugin.h"

typedef struct safebasic_module {
    mca_coll_base_module_t super;
    char growth[HOTFIX_COLL_MODULE_GROWTH];
    hotfix_set fixes;
} safebasic_module_t;

/* NULL if no fix applies to `comm`. */
mca_coll_base_module_t *safebasic_module_create(ompi_communicator_t *comm);

int safebasic_inter_scatter(const void *send, int send_count, ompi_datatype_t *send_type,
                            void *receive, int receive_count, ompi_datatype_t *receive_type,
                            int root, ompi_communicator_t *comm, mca_coll_base_module_t *module);

#endif
