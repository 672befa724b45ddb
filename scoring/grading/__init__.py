"""Grading a class by hand, with help: groups of like responses, suggested scores, and a summary."""
