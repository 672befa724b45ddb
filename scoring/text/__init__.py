"""Tokens, spelling, stems, tags, WordNet and the encoder."""
