import pickle
from itertools import islice

import nltk

from scoring.text.packaged import packaged_file
from scoring.text.perceptron import SHIPPED_WEIGHTS, tagger
from scoring.text.wordnet import glosses


def test_it_tags_as_nltk_does_with_the_same_weights():
    theirs = nltk.PerceptronTagger.decode_json_obj(pickle.loads(packaged_file(*SHIPPED_WEIGHTS).read_bytes()))
    sentences = [gloss.split() for _, gloss in islice(glosses(), 0, None, 200)]
    assert len(sentences) > 500
    assert list(map(tagger().tag, sentences)) == list(map(theirs.tag, sentences))
