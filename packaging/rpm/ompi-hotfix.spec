# SPDX-License-Identifier: BSD-3-Clause
# rpmbuild -tb ompi-hotfix-VERSION.tar.gz --define 'ompi_source /path/to/openmpi-X.Y.Z.tar.bz2'
#
#   ompi_prefix    the Open MPI to fix; by default, that of the distribution's openmpi package
#   ompi_source    its source, from which the internal headers are derived
#   ompi_headers   or a directory that holds those headers already
%{!?ompi_prefix:%global ompi_prefix %{_libdir}/openmpi}

# The distribution's libmpi is provided under another name, and the plugins are private.
%global __requires_exclude ^libmpi\\.so
%global __provides_exclude_from ^(%{_libdir}|%{_libexecdir})/%{name}/

Name:           ompi-hotfix
Version:        0.2.0
Release:        1%{?dist}
Summary:        Plugins that fix bugs of the installed Open MPI
License:        BSD-3-Clause
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc make jansson-devel openmpi-devel ucx-devel
%if 0%{?ompi_source:1}
BuildRequires:  gcc-c++ perl-interpreter hwloc-devel libevent-devel pmix-devel
%endif
Requires:       openmpi
Requires(post): openmpi
Requires(preun): openmpi

%description
These MCA components repair crashes, hangs and wrong results in Open MPI's
collectives, one-sided communication and communicator set-up. Neither Open MPI
nor any application is rebuilt. Installing the package activates them for every
new job, and removing it restores Open MPI.

%prep
%setup -q

%build
%configure --with-ompi='%{ompi_prefix}' --docdir='%{_docdir}/%{name}' --disable-download \
    %{?ompi_source:--with-ompi-source='%{ompi_source}'} \
    %{?ompi_headers:--with-ompi-headers='%{ompi_headers}'}
%make_build

%install
%make_install

%post
env -i PATH=/usr/bin:/bin HOME=/nonexistent %{_bindir}/ompi-hotfix install --keep-mode --ompi '%{ompi_prefix}' ||
    echo "ompi-hotfix: the plugins are NOT ACTIVE. Mend the above, then run: ompi-hotfix install" >&2

%preun
if [ "$1" = 0 ]; then
    env -i PATH=/usr/bin:/bin HOME=/nonexistent %{_bindir}/ompi-hotfix uninstall --ompi '%{ompi_prefix}'
fi

%files
%license LICENSE
%{_bindir}/ompi-hotfix
%{_libdir}/ompi-hotfix/
%{_libexecdir}/ompi-hotfix/
%{_datadir}/ompi-hotfix/
%{_datadir}/bash-completion/completions/ompi-hotfix
%{_mandir}/man1/ompi-hotfix.1*
%doc %{_docdir}/%{name}/
