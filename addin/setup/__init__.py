"""Putting the task pane into Excel, taking it out, and checking each link."""
