"""Opening and writing files, with errors that a user can act on."""

import contextlib
import os
import secrets
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

from qcaliper.errors import InputError
from qcaliper.runtime.options import check_bytes

PathLike: TypeAlias = str | os.PathLike[str]

PARTIAL_FILES = ".qcaliper-*.partial"

_BYTES_PER_CHARACTER = 16  # Once the text is split into cells.

# What NumPy, SciPy, h5py and zipfile raise on a damaged file.
_DAMAGE = (
    OSError, EOFError, ValueError, TypeError, LookupError, RuntimeError, SyntaxError,
    OverflowError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip


@contextlib.contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Turn a failure to read the file into an `InputError` that names it."""
    try:
        if not path.is_file():
            raise InputError(
                f"{path} is a folder." if path.is_dir() else f"There is no file {path}."
            )
        yield
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text. Save it again, as CSV UTF-8 in Excel."
        ) from None
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be read as {kind}: {error}") from None


def read_text(path: Path) -> str:
    """With one form for each character, so that a no-break space is a space."""
    with reading(path, "UTF-8 text"):
        check_bytes(_BYTES_PER_CHARACTER * path.stat().st_size, f"The text of {path}")
        return unicodedata.normalize("NFKC", path.read_text(encoding="utf-8-sig"))


def check_writable(path: Path) -> None:
    """Fail before a long computation if its result could not be saved."""
    if not os.access(path.parent, os.W_OK | os.X_OK) or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: {path.parent} is not a folder open for writing.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")


@contextlib.contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on disk."""
    check_writable(path)
    partial = path.with_name(PARTIAL_FILES.replace("*", secrets.token_hex(8)))
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        partial.unlink(missing_ok=True)
