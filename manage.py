#!/usr/bin/env python
"""The `rubricate` command, in a checkout."""

from authoring.cli import main

if __name__ == "__main__":
    main()
