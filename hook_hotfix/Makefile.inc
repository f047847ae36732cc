# SPDX-License-Identifier: BSD-3-Clause
plugin_LTLIBRARIES += mca_hook_hotfix.la
mca_hook_hotfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
mca_hook_hotfix_la_LDFLAGS = $(PLUGIN_LDFLAGS)
mca_hook_hotfix_la_LIBADD = $(PLUGIN_LIBADD)
mca_hook_hotfix_la_SOURCES = \
    hook_hotfix/component.c \
    hook_hotfix/engine/fixes.c hook_hotfix/engine/fixes.h \
    hook_hotfix/lib/bindings.c hook_hotfix/lib/bindings.h \
    hook_hotfix/lib/descriptor.h

# Reductions and datatypes.

# Topologies, bindings and constructors.

# Partitioned communication and requests.
