"""Shows the GPU code in a binary.

>>> import fatlens
>>> rows = fatlens.open("libcublas.so.12").kernels(target="sm_90")["rows"]
"""

from ._errors import CapacityExceeded, FatlensError, FileUnavailable, InvalidRequest, UnsupportedFile
from ._file import Answer, File, Source, open
from ._native import VERSION as __version__

__all__ = [
    "Answer",
    "CapacityExceeded",
    "FatlensError",
    "File",
    "FileUnavailable",
    "InvalidRequest",
    "Source",
    "UnsupportedFile",
    "__version__",
    "open",
]
