"""Bringing files in: a draft, its preview, the import, and its undoing."""
