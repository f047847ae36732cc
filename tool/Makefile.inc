# SPDX-License-Identifier: BSD-3-Clause
bin_PROGRAMS += ompi-hotfix
ompi_hotfix_LDADD = libcatalogue.la
# The tool finds its files relative to itself, so an installed tree can be moved.
ompi_hotfix_CPPFLAGS = $(AM_CPPFLAGS) \
    -DPLUGINS_FROM_BIN="\"`realpath -ms --relative-to='$(bindir)' '$(plugindir)'`\"" \
    -DREPRODUCERS_FROM_BIN="\"`realpath -ms --relative-to='$(bindir)' '$(reproducerdir)'`\""
ompi_hotfix_SOURCES = \
    tool/commands.h \
    tool/each_install.c tool/each_install.h \
    tool/main.c \
    tool/options.c tool/options.h \
    common/catalogue/known.def \
    tool/catalogue/defects.c tool/catalogue/defects.h \
    tool/catalogue/describe.c tool/catalogue/describe.h \
    tool/catalogue/explain.c \
    tool/catalogue/list.c \
    tool/catalogue/lookup.c tool/catalogue/lookup.h \
    tool/check/cases.c tool/check/cases.h \
    tool/check/check.c \
    tool/check/ending.c tool/check/ending.h \
    tool/check/file_place.c tool/check/file_place.h \
    tool/check/findings.c tool/check/findings.h \
    tool/check/trial.c tool/check/trial.h \
    tool/install/files_to_install.c tool/install/files_to_install.h \
    tool/install/install.c \
    tool/install/plan.c tool/install/plan.h \
    tool/install/record.c tool/install/record.h \
    tool/install/sharing.c tool/install/sharing.h \
    tool/install/target.c tool/install/target.h \
    tool/install/transaction.c tool/install/transaction.h \
    tool/install/undo.c tool/install/undo.h \
    tool/install/uninstall.c \
    tool/installs/installs.c \
    tool/installs/search.c tool/installs/search.h \
    tool/jobs/job.c tool/jobs/job.h \
    tool/jobs/launch.c tool/jobs/launch.h \
    tool/jobs/reports.c tool/jobs/reports.h \
    tool/jobs/survey.c tool/jobs/survey.h \
    tool/lib/capture.c tool/lib/capture.h \
    tool/lib/files.c tool/lib/files.h \
    tool/lib/json.c tool/lib/json.h \
    tool/lib/printable.c tool/lib/printable.h \
    tool/lib/support.c tool/lib/support.h \
    tool/run/run.c \
    tool/run/watcher.c tool/run/watcher.h \
    tool/site/log_place.c tool/site/log_place.h \
    tool/site/ompi.c tool/site/ompi.h \
    tool/site/own_files.c tool/site/own_files.h \
    tool/site/parameter_file.c tool/site/parameter_file.h \
    tool/site/search_path.c tool/site/search_path.h \
    tool/status/examine.c tool/status/examine.h \
    tool/status/status.c

if HAVE_JANSSON
ompi_hotfix_LDADD += $(JANSSON_LIBS)
ompi_hotfix_SOURCES += \
    tool/diagnose/diagnose.c \
    tool/diagnose/evidence.c tool/diagnose/evidence.h \
    tool/diagnose/runs.c tool/diagnose/runs.h \
    tool/diagnose/search.c tool/diagnose/search.h \
    tool/diagnose/verdict.c tool/diagnose/verdict.h \
    tool/report/input.c tool/report/input.h \
    tool/report/output.c tool/report/output.h \
    tool/report/record.c tool/report/record.h \
    tool/report/report.c \
    tool/report/source_line.c tool/report/source_line.h \
    tool/report/tally.c tool/report/tally.h
else
ompi_hotfix_SOURCES += tool/without_jansson.c
endif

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
probe_SOURCES = tool/jobs/probe.c

dist_man_MANS = tool/ompi-hotfix.1

# bash-completion loads the file that has the command's name.
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = completions/ompi-hotfix
EXTRA_DIST += tool/completion.bash
CLEANFILES += $(nodist_completion_DATA)
completions/ompi-hotfix: tool/completion.bash
	$(AM_V_GEN)$(MKDIR_P) completions && cat $(srcdir)/tool/completion.bash >$@

include packaging/Makefile.inc
