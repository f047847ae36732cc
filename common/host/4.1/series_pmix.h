/* SPDX-License-Identifier: BSD-3-Clause */
/* How Open MPI 4.1 reaches PMIx. common/host/pmix_calls.h says what these do. */
#ifndef HOTFIX_HOST_SERIES_PMIX_H
#define HOTFIX_HOST_SERIES_PMIX_H

#include "common/host/pmix_calls.h"

#include "opal/mca/pmix/pmix.h"

#include <stdlib.h>
#include <string.h>

/* Only this series has these. They are weak, so that the plugins load in another. */
#pragma weak opal_pmix
#pragma weak opal_value_t_class

static inline struct hotfix_value take_value(opal_value_t *value)
{
    struct hotfix_value taken = {.answer = HOTFIX_FOUND};
    if (value->type == OPAL_BYTE_OBJECT) {
        taken.bytes = (char *)value->data.bo.bytes;
        taken.size = (size_t)value->data.bo.size;
        value->data.bo.bytes = NULL;
    } else if (value->type == OPAL_STRING && value->data.string) {
        taken.bytes = value->data.string;
        taken.size = strlen(taken.bytes);
        value->data.string = NULL;
    } else if (value->type == OPAL_UINT32) {
        taken.number = value->data.uint32;
    }
    OBJ_RELEASE(value);
    return taken;
}

static inline struct hotfix_value series_pmix_get(opal_process_name_t process, const char *key,
                                                  int patience)
{
    opal_value_t directive, *value = NULL;
    opal_list_t directives;
    /* Neither object owns anything, so neither is destructed. */
    OBJ_CONSTRUCT(&directives, opal_list_t);
    OBJ_CONSTRUCT(&directive, opal_value_t);
    if (patience > 0) {
        directive.key = OPAL_PMIX_TIMEOUT;
        directive.type = OPAL_INT;
        directive.data.integer = patience;
    } else {
        /* PMIX_GET_REFRESH_CACHE. A PMIx too old to know it never waits for one key anyway. */
        directive.key = patience == HOTFIX_FROM_OWNER ? "pmix.get.refresh" : OPAL_PMIX_IMMEDIATE;
        directive.type = OPAL_BOOL;
        directive.data.flag = true;
    }
    opal_list_append(&directives, &directive.super);
    int status =
        opal_pmix.get(&process, key, patience == HOTFIX_UNTIL_FOUND ? NULL : &directives, &value);
    if (status == OPAL_SUCCESS && value)
        return take_value(value);
    return (struct hotfix_value){.answer = status == OPAL_ERR_NOT_FOUND ? HOTFIX_NOT_FOUND
                                           : status == OPAL_ERR_TIMEOUT ? HOTFIX_TIMED_OUT
                                                                        : HOTFIX_FAILED};
}

static inline void series_pmix_put(const char *key, const void *data, size_t size)
{
    opal_value_t value;
    OBJ_CONSTRUCT(&value, opal_value_t);
    value.key = (char *)key;
    value.type = OPAL_BYTE_OBJECT;
    value.data.bo = (opal_byte_object_t){.size = (int32_t)size, .bytes = (uint8_t *)data};
    opal_pmix.put(OPAL_PMIX_GLOBAL, &value);
}

static inline bool series_pmix_allows_early_lookups(void)
{
    return !opal_pmix_base_async_modex && opal_pmix.server_dmodex_request != NULL;
}

#endif
