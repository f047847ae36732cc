#include "common/host/pmix_calls.h"

#include <stdlib.h>
#include <string.h>

/* Symbols that only one series has are weak, so that the plugins load in the other. */
#if OMPI_MAJOR_VERSION >= 5

#include "opal/mca/pmix/pmix-internal.h"

#pragma weak PMIx_Get
#pragma weak PMIx_Put
#pragma weak opal_pmix_convert_jobid

/* PMIx's macros call functions that its older releases lack, so values are handled by hand. */
static struct hotfix_value take_value(pmix_value_t *value)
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

static pmix_info_t directive_for(int patience)
{
    if (patience == HOTFIX_FROM_NODE)
        return (pmix_info_t){PMIX_IMMEDIATE, .value = {PMIX_BOOL, .data.flag = true}};
    if (patience == HOTFIX_FROM_OWNER)
        return (pmix_info_t){PMIX_GET_REFRESH_CACHE, .value = {PMIX_BOOL, .data.flag = true}};
    return (pmix_info_t){PMIX_TIMEOUT, .value = {PMIX_INT, .data.integer = patience}};
}

struct hotfix_value hotfix_pmix_get(opal_process_name_t process, const char *key, int patience)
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

void hotfix_pmix_put(const char *key, const void *data, size_t size)
{
    pmix_value_t value = {PMIX_BYTE_OBJECT, .data.bo = {(char *)data, size}};
    PMIx_Put(PMIX_GLOBAL, key, &value);
}

bool hotfix_pmix_allows_early_lookups(void)
{
    return !opal_pmix_base_async_modex;
}

#else

#include "opal/mca/pmix/pmix.h"

#pragma weak opal_pmix
#pragma weak opal_value_t_class

static struct hotfix_value take_value(opal_value_t *value)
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

struct hotfix_value hotfix_pmix_get(opal_process_name_t process, const char *key, int patience)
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

void hotfix_pmix_put(const char *key, const void *data, size_t size)
{
    opal_value_t value;
    OBJ_CONSTRUCT(&value, opal_value_t);
    value.key = (char *)key;
    value.type = OPAL_BYTE_OBJECT;
    value.data.bo = (opal_byte_object_t){.size = (int32_t)size, .bytes = (uint8_t *)data};
    opal_pmix.put(OPAL_PMIX_GLOBAL, &value);
}

bool hotfix_pmix_allows_early_lookups(void)
{
    return !opal_pmix_base_async_modex && opal_pmix.server_dmodex_request != NULL;
}

#endif

bool hotfix_pmix_fetches_on_demand(void)
{
    return !opal_pmix_collect_all_data;
}
