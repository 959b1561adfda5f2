"""A lit test format in which each snippet is a test and its gates decide.

Parameters, given to lit as -D NAME=VALUE:
  jitbench_compiler  the compiler under test, with any flags
  jitbench_baseline  another one, to compare it with
  jitbench_host      a machine to time on, through ssh
  jitbench_args      further options for every snippet
  jitbench_results   a folder to gather the results files in
"""

import json
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any, Sequence

import lit.formats
import lit.Test
import lit.TestRunner

JITBENCH = Path(__file__).resolve().parents[3] / "bin" / "jitbench"
OUTCOMES = {0: lit.Test.PASS, 4: lit.Test.UNRESOLVED}


def add_metrics(result: Any, saved: Path) -> None:
    def add(record: dict[str, Any], unit: str, value: float) -> None:
        variant = f" [{record['variant']}]" if record["variant"] else ""
        name = f"{record['name']}{variant} {unit}"
        if name not in result.metrics:
            result.addMetric(name, lit.Test.RealMetricValue(float(value)))

    report = json.loads(saved.read_text(encoding="utf-8"))
    for benchmark in report["benchmarks"]:
        if benchmark["status"] == "ok":
            add(benchmark, "ns", benchmark["time_ns"])
            add(benchmark, "cycles", benchmark["cycles"])
    for comparison in report["comparisons"]:
        add(comparison, "ratio", comparison["ratio"])


class SnippetTest(lit.formats.FileBasedTest):  # type: ignore[misc]
    def __init__(self, arguments: Sequence[str], results: str) -> None:
        self.arguments = list(arguments)
        self.results = results

    def execute(self, test: Any, lit_config: Any) -> Any:
        if test.config.unsupported:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "")
        # This reads REQUIRES, UNSUPPORTED and XFAIL; lit itself applies the last.
        script = lit.TestRunner.parseIntegratedTestScript(test, require_script=False)
        if isinstance(script, lit.Test.Result):
            return script
        folder = Path(self.results or Path(test.suite.exec_root, "Output"))
        saved = folder / (Path(*test.path_in_suite).as_posix() + ".json")
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.unlink(missing_ok=True)

        command = [str(JITBENCH), test.getSourcePath(), "-o", str(saved)]
        command += self.arguments
        try:
            done = subprocess.run(
                command,
                env=test.config.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                timeout=lit_config.maxIndividualTestTime or None,
            )
        except subprocess.TimeoutExpired:
            return lit.Test.Result(lit.Test.TIMEOUT, shlex.join(command))
        result = lit.Test.Result(
            OUTCOMES.get(done.returncode, lit.Test.FAIL),
            f"$ {shlex.join(command)}\n{done.stdout}",
        )
        if saved.exists():
            add_metrics(result, saved)
        return result


def variants(parameters: dict[str, str]) -> list[str]:
    compiler = parameters.get("jitbench_compiler")
    baseline = parameters.get("jitbench_baseline")
    if baseline is not None:
        return [f"--variant=baseline={baseline}", f"--variant=new={compiler or ''}"]
    return [f"--variant=new={compiler}"] if compiler else []


def configure(config: Any, lit_config: Any, *arguments: str) -> None:
    """Makes the snippets beside a lit.cfg.py a suite."""
    if config.name == "<unnamed>":
        config.name = "speed"
    config.suffixes = [".cpp", ".cc", ".cxx", ".c", ".ll"]
    config.excludes = ["Inputs", "Output"]
    host = lit_config.params.get("jitbench_host")
    further = [f"--host={host}"] if host else []
    if host:
        # lit clears the environment, by which ssh finds its agent and its settings.
        for name in {"HOME", "SSH_AUTH_SOCK"} & os.environ.keys():
            config.environment[name] = os.environ[name]
    features = subprocess.check_output([str(JITBENCH), "--print-features", *further])
    config.available_features.update(features.decode().split())
    further += variants(lit_config.params)
    further += shlex.split(lit_config.params.get("jitbench_args", ""))
    config.test_format = SnippetTest(
        [*arguments, *further], lit_config.params.get("jitbench_results", "")
    )
