"""Key ideas, word classes, word-order graphs, patterns, edits and matching."""
