/* SPDX-License-Identifier: BSD-3-Clause */
/* The MPI program behind `ompi-hotfix status`: each rank says what it loaded, and from where. */
#include "common/catalogue.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct files {
    const char *paths[4 * HOTFIX_PLUGIN_COUNT];
    size_t count;
};

static void describe_plugin(const char *path, int rank)
{
    void *plugin = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!plugin)
        return;
    /* A loader has a plugin's name, but no libmpi behind it. */
    if (dlsym(plugin, "PMPI_Init")) {
        printf("PROBE plugin=%s\n", path);
        /* Only coll/safebasic can tell which collectives never come to it. */
        void (*print_reach)(FILE *, const char *, MPI_Comm);
        *(void **)&print_reach = dlsym(plugin, "mca_coll_safebasic_print_reach");
        if (print_reach && rank == 0)
            print_reach(stdout, "PROBE module=", MPI_COMM_WORLD);
    }
    dlclose(plugin);
}

static int note_library(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    struct files *files = data;
    const char *file = basename(library->dlpi_name);
    if (fnmatch("libpmix.so*", file, 0) == 0)
        printf("PROBE libpmix=%s\n", library->dlpi_name);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        char pattern[NAME_MAX];
        snprintf(pattern, sizeof pattern, "mca*_%s_%s.so", hotfix_plugin_names[plugin].framework,
                 hotfix_plugin_names[plugin].component);
        if (fnmatch(pattern, file, 0) == 0)
            files->paths[files->count++] = library->dlpi_name;
    }
    return files->count == sizeof files->paths / sizeof *files->paths;
}

static void describe_process(int rank)
{
    char node[HOST_NAME_MAX + 1] = "";
    gethostname(node, sizeof node - 1);
    printf("PROBE rank=%d %s\n", rank, node);
    struct files files = {0};
    dl_iterate_phdr(note_library, &files);
    for (size_t i = 0; i < files.count; i++)
        describe_plugin(files.paths[i], rank);
    char **searched = dlsym(RTLD_DEFAULT, "mca_base_component_path");
    if (searched && *searched)
        printf("PROBE searched=%s\n", *searched);
    const char *inherited = getenv("OMPI_MCA_mca_base_component_path");
    if (inherited)
        printf("PROBE inherited=%s\n", inherited);
}

int main(int argc, char **argv)
{
    int rank, size, one = 1, total = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    /* Open MPI loads its io components on first use. No file can have this name. */
    MPI_File_delete("/proc/self/none", MPI_INFO_NULL);
    describe_process(rank);
    MPI_Finalize();
    return total == size ? EXIT_SUCCESS : EXIT_FAILURE;
}
