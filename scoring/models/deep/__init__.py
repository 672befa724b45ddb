"""The `deep` recipe's member. `plan` and `member` import no PyTorch, and the rest is imported on first use."""
