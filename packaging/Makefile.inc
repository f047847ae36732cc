# SPDX-License-Identifier: BSD-3-Clause
EXTRA_DIST += \
    debian/changelog debian/control debian/copyright debian/lintian-overrides debian/postinst \
    debian/prerm debian/rules debian/source/format debian/source/options \
    packaging/conda packaging/easybuild packaging/lmod packaging/rpm packaging/spack packaging/test

# Like the tool, the module finds its files relative to itself.
lmoddir = $(pkgdatadir)/modulefiles/ompi-hotfix
nodist_lmod_DATA = packaging/$(VERSION).lua
CLEANFILES += $(nodist_lmod_DATA)
$(nodist_lmod_DATA): packaging/lmod/module.lua.in Makefile
	$(AM_V_GEN)$(MKDIR_P) packaging && \
	    sed "s|[@]BIN_FROM_MODULE[@]|`realpath -ms --relative-to='$(lmoddir)' '$(bindir)'`|" \
	    $(srcdir)/packaging/lmod/module.lua.in >$@

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(docdir)/docs"
	$(INSTALL_DATA) $(srcdir)/README.md $(srcdir)/NEWS $(srcdir)/LICENSE "$(DESTDIR)$(docdir)"
	$(INSTALL_DATA) $(srcdir)/docs/*.md $(srcdir)/docs/*.svg "$(DESTDIR)$(docdir)/docs"

uninstall-hook:
	for page in README.md NEWS LICENSE `cd $(srcdir) && echo docs/*.md docs/*.svg`; do \
	    rm -f "$(DESTDIR)$(docdir)/$$page"; done

distclean-local:
	rm -rf ompi-headers

# distcheck builds for the same Open MPI with the same headers, so it needs no network.
AM_DISTCHECK_CONFIGURE_FLAGS = --with-ompi='$(OMPI_PREFIX)' --with-ompi-headers='$(OMPI_HEADERS)'
