# SPDX-License-Identifier: BSD-3-Clause
# For rattler-build. BINARY_TARBALL is the absolute path of the binary release to wrap.
package:
  name: ompi-hotfix
  version: 0.2.0

source:
  path: ${{ env.get("BINARY_TARBALL") }}

build:
  number: 0
  dynamic_linking:
    binary_relocation: false
    missing_dso_allowlist: [libmpi.so.*, libopen_mpi.so.*]
  # The plugins in Open MPI's component directory are files of the package, so no script has to run.
  # Their loaders pick the series: with a package for each, a solver would change the user's Open MPI.
  script:
    - cp -R bin lib libexec share "$PREFIX"
    - cp -R lib/ompi-hotfix/. "$PREFIX/lib/openmpi"

requirements:
  run:
    - __glibc >=2.17
    - openmpi >=4.1

about:
  summary: Plugins that fix bugs of the environment's Open MPI
  license: BSD-3-Clause AND MIT
  license_file:
    - share/doc/ompi-hotfix/LICENSE
    - share/doc/ompi-hotfix/LICENSE.jansson
