"""What a text says: negation, roles, quantities and the words that stand for others."""
