"""What the workbench shows about a scheme: its hits, the effect of an edit, and further suggestions."""
