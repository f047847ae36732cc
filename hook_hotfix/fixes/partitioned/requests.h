/* SPDX-License-Identifier: BSD-3-Clause */
/* Partitioned requests, as the program sees them. */
#ifndef HOOK_HOTFIX_PARTITIONED_REQUESTS_H
#define HOOK_HOTFIX_PARTITIONED_REQUESTS_H

#include "hook_hotfix/fixes/partitioned/records.h"

/* Of `arguments`, it reads `sends` and the fields from `buffer` to `comm`. */
int make_partitioned_request(const struct transfer *arguments, ompi_request_t **request);

int start_partitioned(size_t count, ompi_request_t **requests);

static inline bool is_ours(const ompi_request_t *request)
{
    return request->req_start == start_partitioned;
}

int partitions_are_ready(size_t first, size_t last, ompi_request_t *request);
int test_partitions(size_t first, size_t last, int *arrived, ompi_request_t *request);

void end_partitioned_requests(void *unused);

#endif
