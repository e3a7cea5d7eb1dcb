"""The structure of a sheet, and what can be learned from it alone."""
