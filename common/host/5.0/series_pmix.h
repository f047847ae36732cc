/* SPDX-License-Identifier: BSD-3-Clause */
/* How Open MPI 5.0 reaches PMIx. common/host/pmix_calls.h says what these do. */
#ifndef HOTFIX_HOST_SERIES_PMIX_H
#define HOTFIX_HOST_SERIES_PMIX_H

#include "common/host/pmix_calls.h"

#include "opal/mca/pmix/pmix-internal.h"

#include <stdlib.h>
#include <string.h>

/* Only this series has these. They are weak, so that the plugins load in another. */
#pragma weak PMIx_Get
#pragma weak PMIx_Put
#pragma weak opal_pmix_convert_jobid

/* PMIx's macros call functions that its older releases lack, so values are handled by hand. */
static inline struct hotfix_value take_value(pmix_value_t *value)
{
    struct hotfix_value taken = {.answer = HOTFIX_FOUND};
    if (value->type == PMIX_BYTE_OBJECT) {
        taken.bytes = value->data.bo.bytes;
        taken.size = value->data.bo.size;
    } else if (value->type == PMIX_STRING && value->data.string) {
        taken.bytes = value->data.string;
        taken.size = strlen(taken.bytes);
    } else if (value->type == PMIX_UINT32) {
        taken.number = value->data.uint32;
    }
    free(value);
    return taken;
}

static inline pmix_info_t directive_for(int patience)
{
    if (patience == HOTFIX_FROM_NODE)
        return (pmix_info_t){PMIX_IMMEDIATE, .value = {PMIX_BOOL, .data.flag = true}};
    if (patience == HOTFIX_FROM_OWNER)
        return (pmix_info_t){PMIX_GET_REFRESH_CACHE, .value = {PMIX_BOOL, .data.flag = true}};
    return (pmix_info_t){PMIX_TIMEOUT, .value = {PMIX_INT, .data.integer = patience}};
}

static inline struct hotfix_value series_pmix_get(opal_process_name_t process, const char *key,
                                                  int patience)
{
    pmix_proc_t name = {.rank =
                            process.vpid == OPAL_VPID_WILDCARD ? PMIX_RANK_WILDCARD : process.vpid};
    if (opal_pmix_convert_jobid(name.nspace, process.jobid) != OPAL_SUCCESS)
        return (struct hotfix_value){.answer = HOTFIX_FAILED};
    pmix_info_t directive = directive_for(patience);
    size_t directives = patience == HOTFIX_UNTIL_FOUND ? 0 : 1;
    pmix_value_t *value = NULL;
    pmix_status_t status = PMIx_Get(&name, key, directives ? &directive : NULL, directives, &value);
    if (status == PMIX_SUCCESS && value)
        return take_value(value);
    return (struct hotfix_value){.answer = status == PMIX_ERR_NOT_FOUND ? HOTFIX_NOT_FOUND
                                           : status == PMIX_ERR_TIMEOUT ? HOTFIX_TIMED_OUT
                                                                        : HOTFIX_FAILED};
}

static inline void series_pmix_put(const char *key, const void *data, size_t size)
{
    pmix_value_t value = {PMIX_BYTE_OBJECT, .data.bo = {(char *)data, size}};
    PMIx_Put(PMIX_GLOBAL, key, &value);
}

/* 6.0 exchanges in the background by default, but waits for the end before it reads any keys. */
static inline bool series_pmix_allows_early_lookups(void)
{
    return !opal_pmix_base_async_modex || (OMPI_MAJOR_VERSION >= 6 && opal_pmix_collect_all_data);
}

#endif
