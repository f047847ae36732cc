# SPDX-License-Identifier: BSD-3-Clause
# rpmbuild -tb ompi-hotfix-VERSION-linux-ARCH.tar.gz [--define 'ompi_prefix PREFIX']
#
# The package holds the files of that binary release. ompi_prefix is the Open MPI to fix; by default,
# that of the distribution's openmpi package.
%{!?ompi_prefix:%global ompi_prefix %{_libdir}/openmpi}

# The distribution's libmpi is provided under another name, and the plugins are private.
%global __requires_exclude ^libmpi\\.so
%global __provides_exclude_from ^%{_prefix}/(lib|libexec)/%{name}/

# The files stay as they are.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none

%global tool env -i PATH=/usr/bin:/bin HOME=/nonexistent %{_prefix}/bin/ompi-hotfix
%global activate %{tool} install --keep-mode --ompi '%{ompi_prefix}' || echo "ompi-hotfix: the plugins are NOT ACTIVE. Mend the above, then run: ompi-hotfix install" >&2

Name:           ompi-hotfix
Version:        0.2.0
Release:        1%{?dist}
Summary:        Plugins that fix bugs of the installed Open MPI
License:        BSD-3-Clause AND MIT
Source0:        %{name}-%{version}-linux-%{_target_cpu}.tar.gz
ExclusiveArch:  x86_64 aarch64

Requires:       openmpi
Requires(post): openmpi
Requires(preun): openmpi

%description
These MCA components repair crashes, hangs and wrong results in Open MPI's
collectives, one-sided communication and communicator set-up. Neither Open MPI
nor any application is rebuilt. Installing the package activates them for every
new job, and removing it restores Open MPI.

%install
mkdir -p '%{buildroot}%{_prefix}'
tar -C '%{buildroot}%{_prefix}' --strip-components=1 --no-same-owner -xpf '%{SOURCE0}'

%post
%{activate}

# An upgrade of Open MPI may have changed its series.
%triggerpostun -- openmpi
if [ "$1" != 0 ] && [ "$2" != 0 ]; then
    %{activate}
fi

%preun
if [ "$1" = 0 ]; then
    %{tool} uninstall --ompi '%{ompi_prefix}'
fi

%files
%{_prefix}/bin/ompi-hotfix
%{_prefix}/lib/ompi-hotfix/
%{_prefix}/libexec/ompi-hotfix/
%{_prefix}/share/ompi-hotfix/
%{_prefix}/share/bash-completion/completions/ompi-hotfix
%doc %{_prefix}/share/man/man1/ompi-hotfix.1
%dir %{_prefix}/share/doc/ompi-hotfix
%license %{_prefix}/share/doc/ompi-hotfix/LICENSE*
%doc %{_prefix}/share/doc/ompi-hotfix/{README.md,NEWS,docs}
