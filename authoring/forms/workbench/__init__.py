"""The workbench's forms. Each turns what a person fills in into edits."""
