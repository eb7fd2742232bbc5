"""See what a reader who has only the text takes from it."""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that a command starts with only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
