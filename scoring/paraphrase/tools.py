"""What an assessment is made with: the LSA space, and the two pretrained models where they can be had."""

from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from msgspec import Struct

from scoring.errors import InputError
from scoring.paraphrase import lsa
from scoring.paraphrase.lsa import load_space
from scoring.pretrained import inference
from scoring.pretrained.encoder import Encoder, EncoderIdentity, EncoderUnavailable, load_encoder
from scoring.pretrained.inference import InferenceModel, InferenceUnavailable, load_inference_model
from scoring.pretrained.lsa_space import LsaSpace

Level = Literal["wordnet", "encoder", "inference"]
"""The strongest tool in use. Each level has those before it too."""


class ToolsIdentity(Struct, frozen=True):
    """What a model records, since it must score with the very tools that it was trained with."""

    corpus: str
    encoder: EncoderIdentity | None
    inference: str


class ParaphraseTools(Struct, frozen=True):
    space: LsaSpace
    encoder: Encoder | None = None
    inference: InferenceModel | None = None
    notices: tuple[str, ...] = ()
    """What is missing, and why."""

    @property
    def level(self) -> Level:
        return "inference" if self.inference else "encoder" if self.encoder else "wordnet"

    @property
    def identity(self) -> ToolsIdentity:
        encoder = self.encoder.identity if self.encoder else None
        return ToolsIdentity(self.space.corpus, encoder, self.inference.digest if self.inference else "")


def best_paraphrase_tools(corpus: str | None = None) -> ParaphraseTools:
    """As many as can be had. The first call on a machine fetches and builds them, which may take minutes."""
    encoder, model, notices = None, None, []
    # The space is built while the models are fetched.
    with ThreadPoolExecutor(1) as thread:
        space = thread.submit(load_space, corpus)
        try:
            encoder = load_encoder()
            model = load_inference_model()
        except (EncoderUnavailable, InferenceUnavailable) as error:
            missing = "the inference model" if encoder else "the pretrained models"
            notices.append(f"Paraphrases are assessed without {missing}, and less well. {error}")
    return ParaphraseTools(space.result(), encoder, model, tuple(notices))


def same_tools(identity: ToolsIdentity) -> ParaphraseTools:
    """Raises InputError where one of them can't be had."""
    tools = ParaphraseTools(
        load_space(None if identity.corpus else ""),
        load_encoder(identity.encoder) if identity.encoder else None,
        load_inference_model() if identity.inference else None,
    )
    if tools.identity.corpus != identity.corpus:
        raise InputError(
            f"The model was trained with another corpus. Set {lsa.VARIABLE} to it, or train again."
        )
    if tools.identity.inference != identity.inference:
        raise InputError(
            f"The model was trained with another inference model. Set {inference.VARIABLE} to its folder, "
            "or train again."
        )
    return tools


def every_level() -> list[ParaphraseTools]:
    """For measuring what each tool adds. The strongest comes first, and all of them must be at hand."""
    space, encoder = load_space(""), load_encoder()
    return [
        ParaphraseTools(space, encoder, load_inference_model()),
        ParaphraseTools(space, encoder),
        ParaphraseTools(space),
    ]
