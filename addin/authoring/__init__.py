"""For whoever writes a plugin: a package to start from, and what its tests need."""
