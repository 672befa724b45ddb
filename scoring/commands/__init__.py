"""The file-in, file-out commands."""
