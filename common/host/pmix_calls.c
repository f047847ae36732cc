#include "common/host/pmix_calls.h"

#include <stdlib.h>
#include <string.h>

static char *copy_out(const void *data, size_t length, size_t *size)
{
    char *copy = calloc(1, length + 1);
    if (copy && length)
        memcpy(copy, data, length);
    *size = length;
    return copy;
}

/* Symbols that only one series has are weak, so that the plugins load in the other. */
#if OMPI_MAJOR_VERSION >= 5

#include "opal/mca/pmix/pmix-internal.h"

#pragma weak PMIx_Get
#pragma weak PMIx_Put
#pragma weak opal_pmix_convert_jobid

/* PMIx's macros call functions that its older releases lack, so values are handled by hand. */
static char *take_value(pmix_value_t *value, size_t *size)
{
    char *copy = NULL;
    if (value->type == PMIX_BYTE_OBJECT) {
        copy = copy_out(value->data.bo.bytes, value->data.bo.size, size);
        free(value->data.bo.bytes);
    } else if (value->type == PMIX_STRING && value->data.string) {
        copy = copy_out(value->data.string, strlen(value->data.string), size);
        free(value->data.string);
    } else if (value->type == PMIX_UINT32 || value->type == PMIX_PROC_RANK) {
        copy = copy_out(&value->data.uint32, sizeof value->data.uint32, size);
    }
    free(value);
    return copy;
}

char *hotfix_pmix_get(opal_process_name_t process, const char *key, enum hotfix_patience patience,
                      size_t *size)
{
    /* A plain request waits for the key to appear. A refresh is answered with what there is. */
    pmix_info_t directive = {PMIX_IMMEDIATE, .value = {PMIX_BOOL, .data.flag = true}};
    if (patience == HOTFIX_FROM_OWNER)
        memcpy(directive.key, PMIX_GET_REFRESH_CACHE, sizeof PMIX_GET_REFRESH_CACHE);
    size_t directives = patience == HOTFIX_UNTIL_FOUND ? 0 : 1;
    pmix_proc_t name = {.rank =
                            process.vpid == OPAL_VPID_WILDCARD ? PMIX_RANK_WILDCARD : process.vpid};
    pmix_value_t *value = NULL;
    if (opal_pmix_convert_jobid(name.nspace, process.jobid) != OPAL_SUCCESS ||
        PMIx_Get(&name, key, directives ? &directive : NULL, directives, &value) != PMIX_SUCCESS ||
        !value)
        return NULL;
    return take_value(value, size);
}

void hotfix_pmix_put(const char *key, const void *data, size_t size)
{
    pmix_value_t value = {PMIX_BYTE_OBJECT, .data.bo = {(char *)data, size}};
    PMIx_Put(PMIX_GLOBAL, key, &value);
}

/* Even after the exchange at start-up, PRRTE fetches another node's data when it is wanted. */
bool hotfix_pmix_node_has_all_of(opal_process_name_t process)
{
    (void)process;
    return false;
}

#else

#include "opal/mca/pmix/pmix.h"

#pragma weak opal_pmix
#pragma weak opal_value_t_class

static char *take_value(opal_value_t *value, size_t *size)
{
    char *copy = NULL;
    if (value->type == OPAL_BYTE_OBJECT)
        copy = copy_out(value->data.bo.bytes, (size_t)value->data.bo.size, size);
    else if (value->type == OPAL_STRING && value->data.string)
        copy = copy_out(value->data.string, strlen(value->data.string), size);
    else if (value->type == OPAL_UINT32)
        copy = copy_out(&value->data.uint32, sizeof value->data.uint32, size);
    else if (value->type == OPAL_VPID)
        copy = copy_out(&value->data.name.vpid, sizeof value->data.name.vpid, size);
    OBJ_RELEASE(value);
    return copy;
}

char *hotfix_pmix_get(opal_process_name_t process, const char *key, enum hotfix_patience patience,
                      size_t *size)
{
    opal_value_t limit, *value = NULL;
    opal_list_t limits;
    OBJ_CONSTRUCT(&limits, opal_list_t);
    OBJ_CONSTRUCT(&limit, opal_value_t);
    if (patience == HOTFIX_FROM_NODE) {
        limit.key = OPAL_PMIX_IMMEDIATE;
        limit.type = OPAL_BOOL;
        limit.data.flag = true;
    } else {
        limit.key = OPAL_PMIX_TIMEOUT;
        limit.type = OPAL_INT;
        limit.data.integer = 10; /* this PMIx can only wait for a key that may never come */
    }
    opal_list_append(&limits, &limit.super);
    /* Neither object owns anything, so neither is destructed. */
    int status =
        opal_pmix.get(&process, key, patience == HOTFIX_UNTIL_FOUND ? NULL : &limits, &value);
    return status == OPAL_SUCCESS && value ? take_value(value, size) : NULL;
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

bool hotfix_pmix_node_has_all_of(opal_process_name_t process)
{
    if (process.jobid == opal_proc_local_get()->proc_name.jobid)
        return true;
    /* A process's keys travel together, so one of stock's shows that all have arrived. */
    size_t size;
    char *witness = hotfix_pmix_get(process, "btl.tcp.4.1", HOTFIX_FROM_NODE, &size);
    bool arrived = witness != NULL;
    free(witness);
    return arrived;
}

#endif

bool hotfix_pmix_fetches_on_demand(void)
{
    return !opal_pmix_collect_all_data;
}
