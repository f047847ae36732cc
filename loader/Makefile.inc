# SPDX-License-Identifier: BSD-3-Clause
loaderdir = $(plugindir)/loaders
loader_LTLIBRARIES =
LOADER_LDFLAGS = -module -avoid-version -shared -ldl

loader_LTLIBRARIES += loader/mca_coll_safebasic.la
loader_mca_coll_safebasic_la_SOURCES = loader/loader.c loader/names.h
loader_mca_coll_safebasic_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) -DFRAMEWORK='"coll"' -DCOMPONENT='"safebasic"'
loader_mca_coll_safebasic_la_LDFLAGS = $(LOADER_LDFLAGS)

loader_LTLIBRARIES += loader/mca_hook_hotfix.la
loader_mca_hook_hotfix_la_SOURCES = loader/loader.c loader/names.h
loader_mca_hook_hotfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) -DFRAMEWORK='"hook"' -DCOMPONENT='"hotfix"'
loader_mca_hook_hotfix_la_LDFLAGS = $(LOADER_LDFLAGS)

loader_LTLIBRARIES += loader/mca_io_safefile.la
loader_mca_io_safefile_la_SOURCES = loader/loader.c loader/names.h
loader_mca_io_safefile_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) -DFRAMEWORK='"io"' -DCOMPONENT='"safefile"'
loader_mca_io_safefile_la_LDFLAGS = $(LOADER_LDFLAGS)

loader_LTLIBRARIES += loader/mca_osc_ucxfix.la
loader_mca_osc_ucxfix_la_SOURCES = loader/loader.c loader/names.h
loader_mca_osc_ucxfix_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) -DFRAMEWORK='"osc"' -DCOMPONENT='"ucxfix"'
loader_mca_osc_ucxfix_la_LDFLAGS = $(LOADER_LDFLAGS)

loader_LTLIBRARIES += loader/mca_pml_sync.la
loader_mca_pml_sync_la_SOURCES = loader/loader.c loader/names.h
loader_mca_pml_sync_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) -DFRAMEWORK='"pml"' -DCOMPONENT='"sync"'
loader_mca_pml_sync_la_LDFLAGS = $(LOADER_LDFLAGS)
