"""Setting up a class and its assignments."""
