import subprocess
import sys

SERVER = """
import sys
from authoring.server.imports import keep_nltk_small
from scoring.text.perceptron import tagger
from scoring.text.stems import stem

keep_nltk_small()
assert stem("melting") == "melt"
assert tagger().tag(["the", "ice"]) == [("the", "DT"), ("ice", "NN")]
assert not {"sklearn", "scipy.stats"} & sys.modules.keys()
import scipy.stats, sklearn.tree
"""


def test_nltk_works_without_its_optional_libraries_which_others_can_still_import():
    subprocess.run([sys.executable, "-c", SERVER], check=True)
