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

# Connections between jobs.
mca_hook_hotfix_la_SOURCES += \
    hook_hotfix/fixes/reconnect_on_one_port.c \
    hook_hotfix/fixes/spawn_across_hosts.c

# Reductions and datatypes.
mca_hook_hotfix_la_SOURCES += \
    common/host/op_kernels.h \
    hook_hotfix/fixes/avx_saturated_sum.c \
    hook_hotfix/fixes/external32_formats.c \
    hook_hotfix/fixes/monitoring_ignored_arguments.c \
    hook_hotfix/fixes/offset_order.c \
    hook_hotfix/fixes/pack_size_over_2g.c \
    hook_hotfix/fixes/real16_reductions.c \
    hook_hotfix/fixes/struct_over_2g.c \
    hook_hotfix/fixes/types_over_2g.c \
    hook_hotfix/fixes/unsigned_long_order.c \
    hook_hotfix/lib/kernels.h hook_hotfix/lib/signs.h hook_hotfix/lib/whole_job.h

# Topologies, bindings and constructors.

# Partitioned communication and requests.
