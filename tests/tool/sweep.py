# SPDX-License-Identifier: BSD-3-Clause
"""Makes install and uninstall fail at chosen steps."""
import itertools

from support import install, jobs
from tool_support import PLUGIN_FILES, leaking_pmix_file, plain_job, script, succeeds, tool


def launcher_that(tmp_path, text):
    """Runs `text` before each job, which is the trial if $trial is set."""
    return script(tmp_path / "launcher", f"""trial=$OMPI_MCA_opal_mca_base_component_path
        {text}
        exec mpirun --oversubscribe --bind-to none "$@" """)


def visible(sandbox):
    """The changes that a job could notice."""
    return {path: state for path, state in sandbox.changes().items()
            if path.name in PLUGIN_FILES or path.suffix == ".conf"}


class Sweep:
    """Runs a command with a fault at its first step, then at its second, and so on."""

    def __init__(self, sandbox, tmp_path):
        self.sandbox, self.working = sandbox, []
        # Only the first trial and the first proof are real jobs; the rest get their output.
        self.launcher = script(tmp_path / "replay", f"""
            edited=$(grep -c ompi-hotfix {leaking_pmix_file() or "/dev/null"})
            output={tmp_path}/output$edited${{OMPI_MCA_opal_mca_base_component_path:+-trial}}
            [ -e $output ] || mpirun --oversubscribe --bind-to none "$@" >$output 2>&1 || exit
            cat $output""")

    def install(self, program=install.TOOL):
        succeeds(tool("install", "--launcher", self.launcher, program=program))

    def restore(self):
        succeeds(tool("uninstall"))
        self.sandbox.assert_untouched()

    def check_that_jobs_work(self):
        assert all(path.exists() for path in self.sandbox.components.iterdir())
        state = visible(self.sandbox)
        if state not in self.working:
            plain_job()
            self.working.append(state)

    def faults(self, verb, signal_number, prepare=lambda: None, *options):
        arguments = ["--launcher", self.launcher] if verb == "install" else []
        for step in itertools.count(1):
            prepare()
            job = jobs.run(["env", f"LD_PRELOAD={install.BUILD / '.libs/file_faults.so'}",
                            f"FAULT_AT={step}", f"FAULT_SIGNAL={int(signal_number)}",
                            install.TOOL, verb, *arguments, *options], fixed=False)
            if "fault before" not in job.stderr:
                assert job.status == 0 and step > 6, str(job)
                return
            self.check_that_jobs_work()
            yield job
