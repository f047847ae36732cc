/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/jobs/launch.h"

#include "tool/lib/capture.h"
#include "tool/lib/files.h"
#include "tool/site/own_files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const common_environment[] = {
    /* These are our own small programs, and an admin is root. */
    "OMPI_ALLOW_RUN_AS_ROOT=1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    "PRTE_ALLOW_RUN_AS_ROOT=1",
    "PRTE_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    "OMPI_MCA_mpi_yield_when_idle=1",
    "OMPI_MCA_hotfix_report=2",
    "OMPI_HOTFIX_UNLOGGED=1",
    /* mpirun would wait for seconds after each failure. */
    "OMPI_MCA_odls_base_sigkill_timeout=0",
    "PRTE_MCA_odls_base_sigkill_timeout=0",
};

static struct list own_mpirun(const struct ompi *ompi)
{
    /* Debian's plain mpirun may be another MPI's. */
    char *mpirun = text_of("%s/mpirun.openmpi", ompi->bindir);
    if (!exists(mpirun))
        mpirun = text_of("%s/mpirun", ompi->bindir);
    if (access(mpirun, X_OK) != 0)
        fail(EXIT_FAILURE, "there is no %s; name a launcher, as in --launcher 'srun --mpi=pmix'",
             mpirun);
    struct list words = {0};
    append(&words, mpirun);
    append_all(&words, split("--oversubscribe --bind-to none", " "));
    return words;
}

static const char *libmpi_of_program(const char *program, const char *setting)
{
    struct list environment = split("LD_TRACE_LOADED_OBJECTS=1", " ");
    if (setting)
        append(&environment, setting);
    const char *listing = output_of((char *[]){(char *)program, NULL}, environment);
    const char *line = listing ? line_after(listing, "\tlibmpi.so") : NULL;
    const char *start = line ? strstr(line, " => ") : NULL, *end = line ? strrchr(line, '(') : NULL;
    return start && end ? text_of("%.*s", (int)(end - start) - 5, start + 4) : "";
}

/* The programs were linked against whichever install the build was for. The variable is set only
 * if need be, because the launcher and ssh would take that directory's libraries too. */
static const char *library_setting_for(const struct ompi *ompi, const char *program)
{
    char *wanted = realpath(text_of("%s/libmpi.so.40", ompi->libdir), NULL);
    if (!wanted)
        wanted = realpath(text_of("%s/libmpi.so", ompi->libdir), NULL);
    if (!wanted)
        wanted = realpath(libmpi_of_program(ompi->info, NULL), NULL);
    if (!wanted)
        fail(EXIT_FAILURE, "there is no libmpi.so in %s", ompi->libdir);
    if (same_file(libmpi_of_program(program, NULL), wanted))
        return NULL;
    const char *others = getenv("LD_LIBRARY_PATH");
    char *setting = others && others[0]
                        ? text_of("LD_LIBRARY_PATH=%s:%s", parent_of(wanted), others)
                        : text_of("LD_LIBRARY_PATH=%s", parent_of(wanted));
    if (!same_file(libmpi_of_program(program, setting), wanted))
        fail(EXIT_FAILURE, "%s cannot be made to use %s. Build ompi-hotfix with --with-ompi=%s.",
             program, wanted, ompi->prefix);
    return setting;
}

struct launch prepare_launch(const struct ompi *ompi, struct list launcher)
{
    /* LD_PRELOAD, env and the launchers each trip over some of these. */
    const char *programs = without_characters(reproducer_directory(), " \t\n:;=\"'$`\\!");
    const char *probe = text_of("%s/probe", programs);
    if (access(probe, X_OK) != 0)
        fail(EXIT_FAILURE, "%s is missing (was \"make install\" run?)", probe);
    struct launch launch = {
        .programs = programs,
        .launcher = launcher.count ? launcher : own_mpirun(ompi),
        .library_setting = library_setting_for(ompi, probe),
        .is_local = !launcher.count,
    };
    for (size_t i = 0; i < COUNT_OF(common_environment); i++)
        append(&launch.environment, common_environment[i]);
    /* Cases that make networks need ip and nft, which a user's PATH may lack. */
    append(&launch.environment, text_of("%s:/usr/sbin:/sbin", path_setting_for(ompi)));
    /* Spawned processes get theirs from the launcher. */
    if (launch.library_setting)
        append(&launch.environment, launch.library_setting);
    return launch;
}

/* Some releases cannot pair a machine's other interfaces with themselves. An include list may not
 * be combined with the site's exclude list, so that one is handed on, for on-nodes to see. */
void keep_tcp_on_loopback(struct launch *launch, const struct ompi *ompi)
{
    const char *excluded = ompi_excluded_interfaces(ompi);
    if (excluded)
        append(&launch->environment, text_of("OMPI_MCA_btl_tcp_if_exclude=%s", excluded));
    else if (launch->is_local)
        append(&launch->environment, "OMPI_MCA_btl_tcp_if_include=lo");
}

struct job job_for(const struct launch *launch, const char *ranks, const char *program,
                   const char *preload)
{
    struct job job = {.stays_here = launch->is_local};
    append_all(&job.environment, launch->environment);
    append_all(&job.command, launch->launcher);
    append(&job.command, "-n");
    append(&job.command, ranks);
    if (launch->library_setting || preload)
        append(&job.command, "env");
    if (launch->library_setting)
        append(&job.command, launch->library_setting);
    if (preload)
        append(&job.command, text_of("LD_PRELOAD=%s/%s", launch->programs, preload));
    append(&job.command, text_of("%s/%s", launch->programs, program));
    return job;
}
