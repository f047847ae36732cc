/* SPDX-License-Identifier: BSD-3-Clause */
/* An Open MPI install, as its own ompi_info describes it. */
#ifndef TOOL_OMPI_H
#define TOOL_OMPI_H

#include "tool/lib/support.h"

struct ompi {
    const char *info; /* the program */
    const char *prefix, *bindir, *libdir;
    const char *sysconfdir; /* has openmpi-mca-params.conf */
    const char *components; /* the install's own directory of them */

    /* Where jobs look for components, after the environment and every parameter file. */
    const char *search_path;
    const char *search_path_source; /* "default", "environment" or "file (NAME:LINE)" */
    bool search_path_forced;        /* by the override file, which nothing can outrank */
};

/* Takes the install in `prefix`, or with NULL the one on PATH. Fails if there is none. */
struct ompi find_ompi(const char *prefix, struct list environment);

/* False if the program does not run. */
bool ask_ompi(const char *info, struct list environment, struct ompi *ompi);

/* Such as "5.0.7". */
const char *ompi_version(const struct ompi *ompi);

/* The same from the program ompi_info, or NULL. */
const char *stated_version(const char *info);

/* Such as "5.0". */
const char *series_of_version(const char *version);

/* Chooses the plugins and programs of its series, or fails if there are none. */
void require_series(const struct ompi *ompi, const char *version);

/* `name` is like "osc/ucx". */
bool ompi_has_component(const struct ompi *ompi, const char *name);

/* btl_tcp_if_exclude, or NULL if nobody has set it. */
const char *ompi_excluded_interfaces(const struct ompi *ompi);

/* The change to the environment that puts its programs first. */
char *path_setting_for(const struct ompi *ompi);

#endif
