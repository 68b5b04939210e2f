"""Ludogen breeds strategies for tabletop games and grades them against any known optimum.

`__init__.pyi` lists the public names. Each loads on first use, so `import ludogen` is instant.
"""

from lazy_loader import attach_stub

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
