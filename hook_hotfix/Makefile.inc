# SPDX-License-Identifier: BSD-3-Clause
plugin_LTLIBRARIES += mca_hook_hotfix.la
mca_hook_hotfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_hook_hotfix_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_hook_hotfix_la_LIBADD = $(PLUGIN_LIBADD)
mca_hook_hotfix_la_SOURCES = \
    hook_hotfix/component.c
