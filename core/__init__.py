"""Sheets, trees, plans and answers: all that does not depend on a file format, a model or a host."""
