"""Rubrics that list whole answers with what each is worth, as quiz tools and their users write them."""
