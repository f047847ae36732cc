# SPDX-License-Identifier: BSD-3-Clause
import os

from spack.package import AutotoolsPackage, depends_on, variant, version


class OmpiHotfix(AutotoolsPackage):
    """Plugins that fix bugs of an installed Open MPI, and a command that tries, installs,
    verifies and removes them."""

    # Spack looks for the tarball from "make dist" in the current directory, or in a mirror.
    url = f"file://{os.getcwd()}/ompi-hotfix-0.2.0.tar.gz"
    manual_download = True

    version("0.2.0")

    variant("ucx", default=True, description="Build the fixes that need UCX's headers")

    depends_on("perl", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("jansson")
    depends_on("openmpi@4.1:5.0", type=("build", "link", "run"))
    depends_on("ucx@1.10:", when="+ucx", type="build")

    def configure_args(self) -> list:
        # Spack's Open MPI has no internal headers, so they come from the source that it was
        # built from.
        openmpi = self.spec["openmpi"]
        openmpi.package.stage.create()
        openmpi.package.do_patch()
        ucx = f"--with-ucx={self.spec['ucx'].prefix}" if "+ucx" in self.spec else "--without-ucx"
        return [f"--with-ompi={openmpi.prefix}",
                f"--with-ompi-source={openmpi.package.stage.source_path}", ucx]
