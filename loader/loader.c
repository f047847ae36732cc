/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands in for a plugin in a directory that Open MPIs of several series read. It loads the plugin
 * of the running series from beside itself, or declines without a word if there is none. It is
 * compiled once for each plugin, as FRAMEWORK and COMPONENT say, and links no MPI library. */
#include "loader/names.h"

#include "opal_config.h"

#include "opal/constants.h"
#include "opal/mca/mca.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PLUGIN FRAMEWORK "_" COMPONENT
#define SYMBOL "mca_" PLUGIN "_component"

static int decline(void)
{
    return OPAL_ERR_NOT_AVAILABLE;
}

static mca_base_component_t absent = {.mca_major_version = MCA_BASE_VERSION_MAJOR,
                                      .mca_minor_version = MCA_BASE_VERSION_MINOR,
                                      .mca_project_name = "ompi",
                                      .mca_type_name = FRAMEWORK,
                                      .mca_component_name = COMPONENT,
                                      .mca_register_component_params = decline};
static void *component = &absent;

static int find_libmpi(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    if (strncmp(basename(object->dlpi_name), "libmpi.so", strlen("libmpi.so")) != 0)
        return 0;
    *(const char **)path = object->dlpi_name;
    return 1;
}

static bool find_series(char *series, size_t size)
{
    const char *path = NULL;
    void *libmpi =
        dl_iterate_phdr(find_libmpi, (void *)&path) ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!libmpi)
        return false;
    char banner[8192] = "";
    int (*get_banner)(char *, int *), length, major, minor;
    *(void **)&get_banner = dlsym(libmpi, "PMPI_Get_library_version");
    if (get_banner)
        get_banner(banner, &length);
    dlclose(libmpi);
    // NOLINTNEXTLINE(cert-err34-c)
    return sscanf(banner, "Open MPI v%4d.%4d", &major, &minor) == 2 &&
           snprintf(series, size, "%d.%d", major, minor) > 0;
}

/* True if there is such a file, even if it does not load. A link to /dev/null is none. */
static bool load(const char *directory, int length, const char *file)
{
    char path[PATH_MAX];
    struct stat status;
    if (snprintf(path, sizeof path, "%.*s/%s", length, directory, file) >= (int)sizeof path ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    void *plugin = dlopen(path, RTLD_NOW), *found = plugin ? dlsym(plugin, SYMBOL) : NULL;
    if (found)
        component = found;
    else
        fprintf(stderr, "ompi-hotfix: %s. The job runs without that plugin.\n", dlerror());
    return true;
}

/* This runs before other objects can see SYMBOL here, so the plugin still binds to its own. */
__attribute__((constructor)) static void load_plugin(void)
{
    char series[16], in_home[NAME_MAX], in_release[NAME_MAX];
    Dl_info self;
    if (!find_series(series, sizeof series) || !dladdr(&absent, &self))
        return;
    snprintf(in_home, sizeof in_home, SET_FILE_FORMAT, series, PLUGIN ".so");
    snprintf(in_release, sizeof in_release, "%s/mca_" PLUGIN ".so", series);
    int length = (int)(basename(self.dli_fname) - self.dli_fname) - 1;
    if (load(self.dli_fname, length, in_home) || load(self.dli_fname, length, in_release))
        return;
    /* A user's directory hides the one that `ompi-hotfix run` adds after it. */
    const char *added = getenv("OMPI_HOTFIX_RUN");
    if (added && !load(added, (int)strlen(added), in_release))
        load(added, (int)strlen(added), "mca_" PLUGIN ".so");
}

typedef void (*any_function)(void);

__attribute__((used)) static any_function chosen_component(void)
{
    return (any_function)component;
}

/* Open MPI takes what dlsym returns for the component, and dlsym asks the function above. */
__attribute__((visibility("default"), ifunc("chosen_component"))) void
exported(void) __asm__(SYMBOL);
