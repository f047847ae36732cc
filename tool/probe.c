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

static int describe_library(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    const char *file = strrchr(library->dlpi_name, '/');
    if (!file)
        return 0;
    if (strstr(file, "/libpmix.so"))
        printf("PROBE libpmix=%s\n", library->dlpi_name);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, "/mca_%s_%s.so", hotfix_plugin_names[plugin].framework,
                 hotfix_plugin_names[plugin].component);
        if (strcmp(file, name) == 0)
            printf("PROBE plugin=%s\n", library->dlpi_name);
    }
    return 0;
}

static void describe_process(int rank)
{
    char node[HOST_NAME_MAX + 1] = "";
    gethostname(node, sizeof node - 1);
    printf("PROBE rank=%d %s\n", rank, node);
    dl_iterate_phdr(describe_library, NULL);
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
