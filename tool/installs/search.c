/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/installs/search.h"

#include "tool/lib/files.h"
#include "tool/lib/printable.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEEPEST_LEVEL = 8,
    LARGEST_MODULE_FILE = 1 << 20,
    OPEN_DIRECTORIES = 16
};

static struct list found;

/* `directory` may be a bin/, or a view whose links lead to the install. */
static bool consider_programs(const char *directory)
{
    char path[PATH_MAX], info[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/ompi_info", directory) >= (int)sizeof path ||
        access(path, X_OK) != 0 || !realpath(path, info))
        return false;
    const char *prefix = parent_of(parent_of(info));
    if (!contains(found, prefix))
        append(&found, prefix);
    return true;
}

static void consider_prefix(const char *prefix)
{
    char programs[PATH_MAX];
    if (snprintf(programs, sizeof programs, "%s/bin", prefix) < (int)sizeof programs)
        consider_programs(programs);
}

/* Both Tcl and Lua modules spell out the prefix or its bin/. */
static void read_module(const char *path)
{
    const char *text = read_file(path).bytes;
    if (!text || (!strstr(text, "#%Module") && fnmatch("*.lua", path, 0) != 0))
        return;
    static const char *const separators[] = {" \t\r\n\"':;,(){}", "\r\n\"':{}"};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        struct list words = split(text, separators[i]);
        for (size_t word = 0; word < words.count; word++)
            if (words.items[word][0] == '/' && !consider_programs(words.items[word]))
                consider_prefix(words.items[word]);
    }
}

/* These hold a package's own files. conda's pkgs/ has copies that no job uses. */
static bool holds_no_install(const char *name)
{
    return fnmatch("@(bin|sbin|lib|libexec|include|man|doc|site-packages|pkgs|.git|.spack*)", name,
                   FNM_EXTMATCH) == 0;
}

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    if (kind == FTW_D && place->level > 0 && holds_no_install(path + place->base))
        return FTW_SKIP_SUBTREE;
    if (kind == FTW_D || kind == FTW_DNR || kind == FTW_SL)
        consider_prefix(path);
    if (kind == FTW_F && S_ISREG(status->st_mode) && status->st_size < LARGEST_MODULE_FILE &&
        fnmatch("*@(mpi|hpcx)*", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
        fnmatch("*@(module*|.lua|/[0-9]*([!/]))", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        read_module(path);
    return kind == FTW_D && place->level == DEEPEST_LEVEL ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
}

static bool search_tree(const char *directory)
{
    char *top = realpath(text_of("%s/.", directory), NULL);
    return top && access(top, R_OK) == 0 &&
           nftw(top, visit, OPEN_DIRECTORIES, FTW_PHYS | FTW_ACTIONRETVAL) == 0;
}

static struct list paths_in(const char *variable)
{
    return split(getenv(variable) ? getenv(variable) : "", ":");
}

static void search_usual_places(void)
{
    static const char *const trees[][2] = {{"MODULEPATH", ""},
                                           {"SPACK_ROOT", "/opt"},
                                           {"HOME", "/spack/opt"},
                                           {"EASYBUILD_PREFIX", "/software"},
                                           {"EASYBUILD_INSTALLPATH", "/software"},
                                           {"HOME", "/.local/easybuild/software"},
                                           {"CONDA_PREFIX", ""},
                                           {"MAMBA_ROOT_PREFIX", "/envs"}};
    struct list roots = split("/opt /usr/local /usr/mpi /usr/lib64/openmpi", " ");
    for (size_t tree = 0; tree < COUNT_OF(trees); tree++) {
        struct list paths = paths_in(trees[tree][0]);
        for (size_t i = 0; i < paths.count; i++) {
            /* A hierarchy shows only its core until a compiler is loaded. */
            bool is_core = same_text(basename(paths.items[i]), "Core");
            append(&roots, text_of("%s%s", paths.items[i], is_core ? "/.." : trees[tree][1]));
        }
    }
    for (size_t i = 0; i < roots.count; i++)
        search_tree(roots.items[i]);

    struct list programs = paths_in("PATH");
    append(&programs, "/usr/bin");
    for (size_t i = 0; i < programs.count; i++)
        consider_programs(programs.items[i]);

    const char *home = getenv("HOME");
    const char *listed = home ? read_file(text_of("%s/.conda/environments.txt", home)).bytes : NULL;
    struct list environments = split(without_byte_order_mark(listed ? listed : ""), "\r\n");
    for (size_t i = 0; i < environments.count; i++) {
        const char *line = environments.items[i];
        int length = (int)strlen(line);
        while (length > 0 && strchr(" \t", line[length - 1]))
            length--;
        consider_prefix(text_of("%.*s", length, line));
    }
}

static int compare_paths(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

struct list find_installs(struct list directories)
{
    if (!directories.count)
        search_usual_places();
    for (size_t i = 0; i < directories.count; i++)
        if (!search_tree(directories.items[i]))
            fail(EXIT_FAILURE, "cannot search %s: %s", printable(directories.items[i]),
                 strerror(errno));
    if (found.count)
        qsort((void *)found.items, found.count, sizeof *found.items, compare_paths);
    return found;
}
