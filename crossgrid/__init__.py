"""Count, design and rebuild crossword grids.

The names in `__init__.pyi` are the whole public API; each loads its module when first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
