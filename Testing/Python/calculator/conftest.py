from fixtures import log  # noqa: F401
