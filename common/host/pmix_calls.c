/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/pmix_calls.h"

#include "series_pmix.h"

struct hotfix_value hotfix_pmix_get(opal_process_name_t process, const char *key, int patience)
{
    return series_pmix_get(process, key, patience);
}

void hotfix_pmix_put(const char *key, const void *data, size_t size)
{
    series_pmix_put(key, data, size);
}

bool hotfix_pmix_fetches_on_demand(void)
{
    return !opal_pmix_collect_all_data;
}

bool hotfix_pmix_allows_early_lookups(void)
{
    return series_pmix_allows_early_lookups();
}
