"""From responses to feature matrices."""
