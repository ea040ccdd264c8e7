"""The one way in which qcaliper compiles a function."""

import contextlib
import functools
import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_log = logging.getLogger("qcaliper")


# Kernels allocate nothing, so they need no reference counts. Infinities and NaNs stay valid.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a serial function that Python can call. It releases the GIL and is cached on disk."""
    # Numba drops a cached function when its own file changes, but not when a callee's does.
    # Cache files are named after the function, so the name carries a digest of every callee.
    folder = Path(function.__code__.co_filename).parent
    function.__qualname__ += f"_{_source_digest(Path(__file__).parent, folder):08x}"
    compiled = numba.njit(nogil=True, fastmath={"contract"}, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No writable folder: compile in each process.
        compiled.enable_caching()
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Mark a function that only compiled code calls."""
    return _register(function, fastmath={"contract"})


def reduction(function: Function) -> Function:
    """Like `step`, but sums may be reordered so that they vectorise."""
    return _register(function, fastmath={"contract", "reassoc", "nsz"})


def _register(function: Function, **options: Any) -> Function:
    register_jitable(**options, **_OPTIONS)(function)
    return function


@functools.cache
def _source_digest(*folders: Path) -> int:
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))]
    return zlib.crc32(b"".join(text for text in sources if b"numba" in text or b".jit " in text))


class _CompileNotice(event.Listener):
    """Explains the pause the first time that a kernel is missing from the cache."""

    given = False

    def on_start(self, compilation: event.Event) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("qcaliper.") and not self.given:
            self.given = True
            _log.warning("Compiling qcaliper's kernels for this processor; later runs reuse them.")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
