"""The product's settings, on a throwaway data folder, whatever database the environment names."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("RUBRICATE_")]:
    if name not in {"RUBRICATE_CACHE", "RUBRICATE_ENCODER", "RUBRICATE_INFERENCE"}:
        del os.environ[name]
os.environ["RUBRICATE_HOME"] = tempfile.mkdtemp(prefix="rubricate-")
atexit.register(shutil.rmtree, os.environ["RUBRICATE_HOME"], ignore_errors=True)

from authoring.settings import *  # noqa: E402, F403
