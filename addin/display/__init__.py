"""Answers as HTML: the grid that a notebook and the evaluation report show."""
