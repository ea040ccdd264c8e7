"""Dependencies that are installed only on request."""

import importlib
from typing import Any

from qcaliper.errors import InputError


def import_extra(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f"That needs {module}. In qcaliper's clone, run pip install '.[{extra}]', or add "
            f"--extra {extra} to uv run."
        ) from None
