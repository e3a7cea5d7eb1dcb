"""Ask a spreadsheet a question; the answer cites its cells."""
