"""The one way in which qcaliper compiles a function."""

import contextlib
import functools
import inspect
import logging
import sys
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
    function.__qualname__ += f"_{_source_digest(function.__module__):08x}"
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
def _source_digest(name: str) -> int:
    """Of a module, and of all those in this package whose contents it can reach."""
    reached, unread = {name}, [name]
    while unread:
        for value in list(vars(sys.modules[unread.pop()]).values()):
            home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
            if str(home).startswith("qcaliper.") and home not in reached:
                reached.add(home)
                unread.append(home)
    paths = (Path(inspect.getfile(sys.modules[home])) for home in sorted(reached))
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))


class _CompileNotice(event.Listener):
    """Explains the pause the first time that a kernel is missing from the cache."""

    given = False

    def on_start(self, compilation: event.Event) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("qcaliper.") and not self.given:
            self.given = True
            _log.warning("Compiling qcaliper's kernels for this processor.")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
