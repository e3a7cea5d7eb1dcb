"""Invented workbooks with questions and right answers, to train the local reasoner on.

The answers come from the generator's own data, never from Cellcite. README.md describes the data files.
"""

from .books import QUESTIONS_PER_BOOK, generate

__all__ = ["QUESTIONS_PER_BOOK", "generate"]
