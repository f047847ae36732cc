/* SPDX-License-Identifier: BSD-3-Clause */
/* The MPI program behind `ompi-hotfix status`: each rank says what it loaded, and from where. */
#include "common/catalogue.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only coll/safebasic can tell which collectives never come to it. */
static void describe_reach(const char *plugin_file)
{
    void *plugin = dlopen(plugin_file, RTLD_LAZY | RTLD_NOLOAD);
    if (!plugin)
        return;
    void (*print_reach)(FILE *, const char *, MPI_Comm);
    *(void **)&print_reach = dlsym(plugin, "mca_coll_safebasic_print_reach");
    if (print_reach)
        print_reach(stdout, "PROBE module=", MPI_COMM_WORLD);
    dlclose(plugin);
}

static int describe_library(struct dl_phdr_info *library, size_t size, void *coll_file)
{
    (void)size;
    const char *file = strrchr(library->dlpi_name, '/');
    if (!file)
        return 0;
    if (strstr(file, "/libpmix.so"))
        printf("PROBE libpmix=%s\n", library->dlpi_name);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, "/mca_%s_%s.so", hotfix_plugin_names[plugin].framework,
                 hotfix_plugin_names[plugin].component);
        if (strcmp(file, name) != 0)
            continue;
        printf("PROBE plugin=%s\n", library->dlpi_name);
        if (plugin == HOTFIX_COLL)
            *(const char **)coll_file = library->dlpi_name;
    }
    return 0;
}

static void describe_process(int rank)
{
    char node[HOST_NAME_MAX + 1] = "";
    gethostname(node, sizeof node - 1);
    printf("PROBE rank=%d %s\n", rank, node);
    const char *coll_file = NULL;
    dl_iterate_phdr(describe_library, (void *)&coll_file);
    if (coll_file && rank == 0)
        describe_reach(coll_file);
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
    describe_process(rank);
    MPI_Finalize();
    return total == size ? EXIT_SUCCESS : EXIT_FAILURE;
}
