"""Paraphrase assessment, after McCarthy, Cai and McNamara (2009)."""
