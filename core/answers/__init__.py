"""From a plan's result to an answer: its text, citations, reading and notes."""
