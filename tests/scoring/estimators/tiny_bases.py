"""An item with enough scores for the `deep` recipe, and tiny base models that know its words."""

import itertools

from scoring.items import Item, Response, Scale

ITEM = Item(
    id="puddle",
    scale=Scale(0, 2),
    prompt="A puddle is gone by noon. Explain what happened.",
    rubric="Key ideas:\n- The sun heats the water.\n- The water evaporates into the air.",
)
OPENINGS = ("", "i think", "well", "by noon", "first", "today", "we saw that", "maybe", "so", "outside")
CAUSES = {
    "the sun heats the water": 1,
    "the sun heats the puddle": 1,
    "the dog found it": 0,
    "it was late": 0,
}
EFFECTS = {"it evaporates": 1, "it evaporates into the air": 1, "it sank": 0, "it ran down the road": 0}
RESPONSES = [
    Response(
        id=str(at),
        item=ITEM.id,
        text=f"{opening} {cause} {link} {effect}",
        score=CAUSES[cause] + EFFECTS[effect],
    )
    for at, (opening, cause, link, effect) in enumerate(
        itertools.product(OPENINGS, CAUSES, ("and", "then"), EFFECTS)
    )
]
RIGHT, WRONG = "the sun heats the water and it evaporates", "the dog found it and it sank"

BERT = {
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 8,
    "max_position_embeddings": 64,
}
SETTINGS = {
    "bert": BERT,
    "deberta-v2": BERT
    | {
        "relative_attention": True,
        "share_att_key": True,
        "position_buckets": 8,
        "norm_rel_ebd": "layer_norm",
        "pos_att_type": ["p2c", "c2p"],
        "initializer_range": 0.2,
    },
    "t5": {"num_layers": 2, "num_heads": 2, "d_kv": 8, "d_ff": 8, "feed_forward_proj": "gated-gelu"},
}


def write_bases(folder, kinds, width=64):
    """Each in a folder of its kind's name. Returns the value of RUBRICATE_BASE_MODEL that names them."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import AutoConfig, AutoModel

    words = ["[UNK]", "[CLS]", *sorted({word for response in RESPONSES for word in response.text.split()})]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(single="[CLS] $A", special_tokens=[("[CLS]", 1)])
    torch.manual_seed(0)
    for kind in kinds:
        config = AutoConfig.for_model(kind, vocab_size=len(words), hidden_size=width, **SETTINGS[kind])
        AutoModel.from_config(config).save_pretrained(folder / kind)
        tokenizer.save(str(folder / kind / "tokenizer.json"))
    return ", ".join(str(folder / kind) for kind in kinds)
