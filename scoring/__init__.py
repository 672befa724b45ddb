"""Rubricate's scoring library."""
