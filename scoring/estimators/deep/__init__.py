"""The `deep` recipe's networks on large pretrained encoders, which are called its base models.

A base model is frozen, and run as far as its middle layer. It reads the response without padding, with
spelling repaired and accepted alternatives replaced. Small convolutional networks learn the scores from
each base model's word pieces. On ASAP that adds more to `full` than fine-tuning a small encoder does.

`tuned` and `tuned_network` score the fine-tuned models of formats 1 and 2. Only `plan`, `estimator` and
`tuned` may be imported without PyTorch.
"""
