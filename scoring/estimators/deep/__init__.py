"""The `deep` recipe's fine-tuned encoder. Only `plan` and `estimator` may be imported without PyTorch."""
