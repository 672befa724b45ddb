import subprocess
import sys

PROGRAM = """
import atexit, gc, sys
atexit.register(lambda: print("frozen", gc.get_freeze_count() > 0, "numpy" in sys.modules))
from authoring.cli import main
main(["--help"])
"""


def test_the_command_leaves_without_collecting_garbage_and_its_help_loads_no_numerics():
    printed = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert printed.stdout.endswith("frozen True False\n")
