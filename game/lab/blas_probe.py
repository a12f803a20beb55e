"""Keeps SciPy's linear algebra out of start-up."""

import importlib
import sys

_BLAS = "scipy.linalg.cython_blas"


def skip_blas_probe() -> None:
    """Call it before the first kernel loads. No kernel uses BLAS.

    Numba then imports its array functions, which import `scipy.linalg` to see whether BLAS is
    there. That takes 0.3 s, so they are imported here with BLAS hidden.
    """
    if _BLAS not in sys.modules:
        sys.modules[_BLAS] = None  # type: ignore[assignment]  # importing it raises ImportError
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[_BLAS]
