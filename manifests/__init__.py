"""The Office manifest and the metadata of the custom function."""
