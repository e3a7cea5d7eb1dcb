"""Cells, values and sheets, as every reader and host gives them."""
