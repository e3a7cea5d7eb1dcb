from serving import scripted  # noqa: F401
