"""The hosts: command line, Python, HTTP, task pane and xlwings."""
