/* SPDX-License-Identifier: BSD-3-Clause */
/* Open MPI's list of component directories. The first file of a name wins, and the search ends at
 * the first directory that cannot be read in full. */
#ifndef TOOL_SEARCH_PATH_H
#define TOOL_SEARCH_PATH_H

#include "tool/site/ompi.h"

/* The parameter's long name outranks the short one, and does not leak into PMIx on 5.0. */
#define SEARCH_PATH_PARAMETER "opal_mca_base_component_path"
#define SEARCH_PATH_VARIABLE "OMPI_MCA_" SEARCH_PATH_PARAMETER

/* Holds the directory that `run` added. */
#define RUN_VARIABLE "OMPI_HOTFIX_RUN"

/* Whether `name` is any of the parameter's names. */
bool names_search_path(const char *name);

/* The changes that take every one of those names out of the environment. */
struct list without_search_path(void);

/* The search path in the environment, or NULL. */
const char *search_path_in_environment(void);

/* The install's, with words for the default directories, which each node resolves for itself. */
const char *current_search_path(const struct ompi *ompi);

char *user_component_directory(void);

/* This build's plugins, under a name that survives the way to other nodes. */
const char *plugins_for_search_path(void);

/* Adds them to `path`, in place of what an enclosing `run` added. Unless they come `first`, a
 * node that lacks them loses nothing else. */
char *search_path_with_plugins(const struct ompi *ompi, const char *path, bool first);

/* The directory from which a search of `path` takes a plugin that is not this build's, or NULL. */
const char *other_copy_on(const struct ompi *ompi, const char *path);

bool search_path_lists(const struct ompi *ompi, const char *path, const char *directory);

#endif
