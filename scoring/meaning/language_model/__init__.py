"""The judge's fifth rung: an optional language model, behind an OpenAI-compatible endpoint."""
