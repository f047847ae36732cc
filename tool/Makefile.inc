bin_PROGRAMS += ompi-hotfix
ompi_hotfix_LDADD = libcatalogue.la
# The tool finds its files relative to itself, so an installed tree can be moved.
ompi_hotfix_CPPFLAGS = $(AM_CPPFLAGS) \
    -DPLUGINS_FROM_BIN="\"`realpath -ms --relative-to='$(bindir)' '$(plugindir)'`\"" \
    -DREPRODUCERS_FROM_BIN="\"`realpath -ms --relative-to='$(bindir)' '$(reproducerdir)'`\""
ompi_hotfix_SOURCES = \
    tool/capture.c tool/capture.h \
    tool/cases.c tool/cases.h \
    tool/check.c \
    tool/commands.h \
    tool/files.c tool/files.h \
    tool/findings.c tool/findings.h \
    tool/install.c \
    tool/job.c tool/job.h \
    tool/json.c tool/json.h \
    tool/launch.c tool/launch.h \
    tool/list.c \
    tool/main.c \
    tool/ompi.c tool/ompi.h \
    tool/options.c tool/options.h \
    tool/own_files.c tool/own_files.h \
    tool/parameter_file.c tool/parameter_file.h \
    tool/plan.c tool/plan.h \
    tool/record.c tool/record.h \
    tool/reports.c tool/reports.h \
    tool/run.c \
    tool/search_path.c tool/search_path.h \
    tool/sharing.c tool/sharing.h \
    tool/status.c \
    tool/support.c tool/support.h \
    tool/survey.c tool/survey.h \
    tool/target.c tool/target.h \
    tool/transaction.c tool/transaction.h \
    tool/trial.c tool/trial.h \
    tool/undo.c tool/undo.h \
    tool/uninstall.c

nodist_ompi_hotfix_SOURCES = tool/series.c
CLEANFILES += tool/series.c
if HAVE_UCX
BUILT_WITH_UCX = 1
else
BUILT_WITH_UCX = 0
endif
tool/series.c: Makefile
	$(AM_V_GEN)$(MKDIR_P) tool && printf '%s\n' 'const char built_for_series[] = "$(OMPI_SERIES)";' \
	    'const _Bool built_with_ucx = $(BUILT_WITH_UCX);' >$@

reproducer_PROGRAMS += probe
probe_CPPFLAGS = $(PROGRAM_CPPFLAGS)
probe_LDFLAGS = $(PROGRAM_LDFLAGS) -Wl,--enable-new-dtags
probe_LDADD = libcatalogue.la -lmpi
probe_SOURCES = tool/probe.c

dist_man_MANS = tool/ompi-hotfix.1

# bash-completion loads the file that has the command's name.
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = completions/ompi-hotfix
EXTRA_DIST += tool/completion.bash
CLEANFILES += $(nodist_completion_DATA)
completions/ompi-hotfix: tool/completion.bash
	$(AM_V_GEN)$(MKDIR_P) completions && cat $(srcdir)/tool/completion.bash >$@

include packaging/Makefile.inc
