"""Comparing criteria: by cross-validation, by the splits they choose, and by their bias."""

# The public names are listed in __init__.pyi, and are imported on first use. A submodule must not
# have the name of one, because importing it would replace that attribute of the package.

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
