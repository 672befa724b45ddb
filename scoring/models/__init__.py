"""Features, recipes, cut points, confidence, flags and the stored form of a model."""
