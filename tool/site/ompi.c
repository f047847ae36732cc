/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/site/ompi.h"

#include "common/release.h"
#include "tool/lib/capture.h"
#include "tool/lib/files.h"
#include "tool/site/own_files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ompi_info quotes a value if, and only if, it has a colon. */
static const char *value_of(const char *listing, const char *key)
{
    const char *value = line_after(listing, key);
    if (value && value[0] == '"' && strchr(value, ':'))
        return text_of("%.*s", (int)strlen(value) - 2, value + 1);
    return value;
}

bool ask_ompi(const char *info, struct list environment, struct ompi *ompi)
{
    /* Loading every component would take most of the time. */
    struct list quick = {0};
    append_all(&quick, environment);
    append(&quick, "OMPI_MCA_opal_mca_base_component_disable_dlopen=1");
    const char *listing = output_of((char *[]){(char *)info, "--parsable", "--path", "all",
                                               "--param", "mca", "base", "--level", "9", NULL},
                                    quick);
    if (!listing)
        return false;
    const char *source = line_after(listing, "mca:mca:base:param:mca_base_component_path:source:");
    const char *override =
        value_of(listing, "mca:mca:base:param:mca_base_override_param_file:value:");
    *ompi = (struct ompi){
        .info = info,
        .prefix = value_of(listing, "path:prefix:"),
        .bindir = value_of(listing, "path:bindir:"),
        .libdir = value_of(listing, "path:libdir:"),
        .sysconfdir = value_of(listing, "path:sysconfdir:"),
        .components = value_of(listing, "path:pkglibdir:"),
        .search_path = value_of(listing, "mca:mca:base:param:mca_base_component_path:value:"),
        .search_path_source = source,
        .search_path_forced = source && override && strstr(source, override),
    };
    return ompi->prefix && ompi->bindir && ompi->libdir && ompi->sysconfdir && ompi->components &&
           ompi->search_path && source;
}

struct ompi find_ompi(const char *prefix, struct list environment)
{
    char *info = prefix ? text_of("%s/bin/ompi_info", prefix) : find_program("ompi_info");
    if (!info)
        fail(EXIT_FAILURE,
             "there is no ompi_info on PATH. Load Open MPI's module, or use --ompi PREFIX.");
    if (access(info, X_OK) != 0)
        fail(EXIT_FAILURE, "%s is not an Open MPI install: it has no bin/ompi_info", prefix);
    struct ompi ompi;
    if (!ask_ompi(info, environment, &ompi))
        fail(EXIT_FAILURE, "%s does not work; run it to see why", info);
    if (prefix && !same_file(info, text_of("%s/ompi_info", ompi.bindir)))
        fail(EXIT_FAILURE,
             "%s describes the Open MPI in %s. OPAL_PREFIX or LD_LIBRARY_PATH probably points to "
             "another install.",
             info, ompi.prefix);
    return ompi;
}

const char *stated_version(const char *info)
{
    const char *banner = output_of((char *[]){(char *)info, "--version", NULL}, (struct list){0});
    return banner ? line_after(banner, "Open MPI v") : NULL;
}

const char *ompi_version(const struct ompi *ompi)
{
    const char *version = stated_version(ompi->info);
    if (!version)
        fail(EXIT_FAILURE, "%s --version names no release of Open MPI", ompi->info);
    return version;
}

const char *series_of_version(const char *version)
{
    struct hotfix_release release;
    return hotfix_release_parse(version, &release) ? text_of("%d.%d", release.major, release.minor)
                                                   : version;
}

void require_series(const struct ompi *ompi, const char *version)
{
    const char *series = series_of_version(version);
    if (!contains(served_series(), series))
        fail(
            EXIT_FAILURE,
            "%s has Open MPI %s, and these plugins were built for %s. The binary release has every "
            "supported series; or build ompi-hotfix with --with-ompi=%s.",
            ompi->prefix, version, joined(served_series(), ", "), ompi->prefix);
    choose_series(series);
}

bool ompi_has_component(const struct ompi *ompi, const char *name)
{
    static const char *listing;
    if (!listing)
        listing = output_of((char *[]){(char *)ompi->info, "--parsable", NULL}, (struct list){0});
    if (!listing)
        fail(EXIT_FAILURE, "%s cannot list the components; run it to see why", ompi->info);
    return line_after(listing, text_of("mca:%s:version", joined(split(name, "/"), ":")));
}

const char *ompi_excluded_interfaces(const struct ompi *ompi)
{
    const char *listing = output_of(
        (char *[]){(char *)ompi->info, "--parsable", "--param", "btl", "tcp", "--level", "9", NULL},
        (struct list){0});
    const char *source =
        listing ? line_after(listing, "mca:btl:tcp:param:btl_tcp_if_exclude:source:") : NULL;
    if (!source || same_text(source, "default"))
        return NULL;
    return value_of(listing, "mca:btl:tcp:param:btl_tcp_if_exclude:value:");
}

char *path_setting_for(const struct ompi *ompi)
{
    const char *path = getenv("PATH");
    return text_of("PATH=%s:%s", ompi->bindir, path ? path : "/usr/bin:/bin");
}
