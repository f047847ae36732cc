# SPDX-License-Identifier: BSD-3-Clause
# libcatalogue needs no MPI. libplugin is what every plugin carries.
noinst_LTLIBRARIES += libcatalogue.la libplugin.la

libcatalogue_la_SOURCES = \
    common/catalogue.c common/catalogue.h \
    common/catalogue/all.def common/catalogue/coll.def common/catalogue/osc.def common/catalogue/pml.def \
    common/catalogue/hook.def common/catalogue/io.def \
    common/fix_set.h \
    common/lib/assertion.h common/lib/checksum.h common/lib/clock.h common/lib/kernel.h \
    common/lib/map.c common/lib/map.h \
    common/lib/quad.h common/lib/utf8.h \
    common/log/format.h \
    common/message.c common/message.h \
    common/parameters.c common/parameters.h \
    common/peer_record.c common/peer_record.h \
    common/release.c common/release.h \
    common/settings/review.c common/settings/review.h \
    common/settings/switches.c common/settings/switches.h \
    common/settings/values.c common/settings/values.h \
    common/settings/words.c common/settings/words.h
nodist_libcatalogue_la_SOURCES = source_sum.c

# Processes whose fingerprints differ never use the peer fixes together.
FINGERPRINTED = $(libcatalogue_la_SOURCES) $(libplugin_la_SOURCES) $(mca_coll_safebasic_la_SOURCES) \
    $(mca_osc_ucxfix_la_SOURCES) $(mca_pml_sync_la_SOURCES) $(mca_hook_hotfix_la_SOURCES) \
    $(mca_io_safefile_la_SOURCES)
CLEANFILES += source_sum.c
source_sum.c: $(FINGERPRINTED) Makefile
	$(AM_V_GEN)sums=$$(cd $(srcdir) && sha256sum $(FINGERPRINTED)) && \
	    echo "const char hotfix_source_sum[] = \"$$(echo "$$sums" | sha256sum | cut -c -64)\";" >$@

libplugin_la_CPPFLAGS = $(PLUGIN_CPPFLAGS)
libplugin_la_LIBADD = libcatalogue.la
libplugin_la_SOURCES = \
    common/agreement.c common/agreement.h \
    common/events.c common/events.h \
    common/external32/convert.c common/external32/convert.h \
    common/external32/signature.c common/external32/signature.h \
    common/findings.c common/findings.h \
    common/fix.c common/fix.h \
    common/host/4.1/series.h common/host/4.1/series_pmix.h \
    common/host/5.0/series.h common/host/5.0/series_pmix.h \
    common/host/6.0/large_counts.h common/host/6.0/series.h common/host/6.0/series_pmix.h \
    common/host/components.c common/host/components.h \
    common/host/comm_references.h \
    common/host/datatypes.h \
    common/host/exchange.c common/host/exchange.h \
    common/host/headers.h \
    common/host/host.c common/host/host.h \
    common/host/imports.c common/host/imports.h \
    common/host/int_counts.h \
    common/host/launch.h \
    common/host/layouts.c common/host/layouts.h \
    common/host/op_tables.h \
    common/host/parameter_files.c common/host/parameter_files.h \
    common/host/patch.c common/host/patch.h \
    common/host/pmix_calls.c common/host/pmix_calls.h \
    common/host/runtime.c common/host/runtime.h \
    common/host/type_contents.c common/host/type_contents.h \
    common/host/type_copies.c common/host/type_copies.h \
    common/host/variables.c common/host/variables.h \
    common/log/caller.c common/log/caller.h \
    common/log/entry.h \
    common/log/identity.c common/log/identity.h \
    common/log/line.c common/log/line.h \
    common/log/log.c common/log/log.h \
    common/log/places.c common/log/places.h \
    common/log/writer.c common/log/writer.h \
    common/plugin.c common/plugin.h \
    common/private_tags.h \
    common/report.c common/report.h \
    common/roll_call.c common/roll_call.h \
    common/settings/job_settings.c common/settings/job_settings.h \
    common/state.h
