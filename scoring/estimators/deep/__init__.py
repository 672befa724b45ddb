"""The `deep` recipe's fine-tuned encoder. Only `plan` and `estimator` may be imported without PyTorch.

The network is the base model with frozen word embeddings and no dropout, and a linear layer on the mean and
the maximum of its last states. It reads the response without padding, with spelling repaired and accepted
alternatives replaced, and learns the raters' mean as a fraction of the scale. `plan` sets the epochs and
the blend, and `fitting` the steps. It is stored as 16-bit safetensors, and scores without the base model.
"""
