"""Taking results out: the user's own file, totals and gradebooks, and the scheme as regexes."""
