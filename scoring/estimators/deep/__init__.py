"""The `deep` recipe's member. Only `plan` and `member` may be imported without PyTorch."""
