"""Every feature, timed through every interface that offers it."""
