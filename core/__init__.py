"""What every plugin and host shares. It imports neither."""
