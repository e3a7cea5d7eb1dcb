"""The Office manifest and the custom-function metadata."""
