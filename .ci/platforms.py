"""Check that `pip install .` needs no compiler on any platform and Python that the README names.

pip takes a package's newest release even where that has only source. So the requirements are resolved twice,
once with wheels only, and both must choose the same releases. Nothing is installed or run.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
# uv's name for a platform, the version of macOS, then sys_platform, platform_machine and platform_release.
PLATFORMS = [
    ("x86_64-manylinux_2_28", "", "linux", "x86_64", "6.1.0-13-amd64"),
    ("aarch64-manylinux_2_28", "", "linux", "aarch64", "6.1.0-13-arm64"),
    ("x86_64-apple-darwin", "13.0", "darwin", "x86_64", "22.6.0"),
    ("aarch64-apple-darwin", "13.0", "darwin", "arm64", "22.6.0"),
    ("aarch64-apple-darwin", "14.0", "darwin", "arm64", "23.6.0"),
    ("x86_64-pc-windows-msvc", "", "win32", "AMD64", "10"),
    ("aarch64-pc-windows-msvc", "", "win32", "ARM64", "11"),
]
# PyYAML has no wheel for it.
LEFT_OUT = {("aarch64-pc-windows-msvc", "3.11")}
# These are published only as source, and hold nothing to compile.
PURE_PYTHON = ["wn"]

_LINES = (Path(__file__).parents[1] / "requirements.txt").read_text().splitlines()


def fault(platform: tuple[str, ...], python: str) -> str:
    target, macos, system, machine, release = platform
    # uv does not know a platform's release, so the markers are applied here.
    markers = {"sys_platform": system, "platform_machine": machine, "platform_release": release}
    wanted = [
        line.partition(";")[0]
        for line in _LINES
        if line and not line.startswith("#")
        if not (marker := Requirement(line).marker) or marker.evaluate(markers | {"python_version": python})
    ]

    def resolve(*options: str) -> set[str]:
        command = [
            sys.executable,
            "-m",
            "uv",
            "pip",
            "compile",
            "-",
            "--no-header",
            "--no-annotate",
            *options,
        ]
        command += [f"--python-platform={target}", f"--python-version={python}"]
        command += [f"--python={sys.executable}", "--no-python-downloads"]
        environment = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
        done = subprocess.run(
            command, input="\n".join(wanted), env=environment, capture_output=True, text=True
        )
        if done.returncode:
            raise LookupError(done.stderr)
        return set(done.stdout.split())

    try:
        wheels = resolve("--only-binary=:all:", *(f"--no-binary={name}" for name in PURE_PYTHON))
        source = resolve() - wheels
    except LookupError as error:
        return f"{target} {macos} with Python {python}: {error}"
    return f"{target} {macos} with Python {python} would compile {sorted(source)}" if source else ""


if __name__ == "__main__":
    cases = [
        (each, python) for each, python in product(PLATFORMS, PYTHONS) if (each[0], python) not in LEFT_OUT
    ]
    with ThreadPoolExecutor(4) as threads:
        faults = list(filter(None, threads.map(lambda case: fault(*case), cases)))
    sys.exit("\n".join(faults) or None)
