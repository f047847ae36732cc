/* SPDX-License-Identifier: BSD-3-Clause */
/* The names are those of mca_base_var_cache_files, in opal/mca/base/mca_base_var.c of 5.0.10. */
#include "common/host/parameter_files.h"

#include "common/host/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *value_of(const char *name)
{
    char **storage = hotfix_variable("mca_base_%s", name).storage;
    return storage && *storage ? *storage : "";
}

char *hotfix_parameter_files(void)
{
    const char *override = value_of("override_param_file"), *slash = strrchr(override, '/');
    char *paths = NULL;
    size_t size;
    FILE *out = open_memstream(&paths, &size);
    if (!out)
        return NULL;
    fprintf(out, "%s,%s,%s", override, value_of("envar_file_prefix"), value_of("param_files"));
    /* 5.0's mpirun reads these itself, and passes their lines on in the environment. */
    if (getenv("OPAL_USER_PARAMS_GIVEN") && getenv("HOME"))
        fprintf(out, ",%s/.openmpi/mca-params.conf", getenv("HOME"));
    if (getenv("OPAL_SYS_PARAMS_GIVEN") && slash)
        fprintf(out, ",%.*s/openmpi-mca-params.conf", (int)(slash - override), override);
    if (fclose(out) == 0)
        return paths;
    free(paths);
    return NULL;
}
