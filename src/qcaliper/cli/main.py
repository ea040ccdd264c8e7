"""The `qcaliper` command and its exit codes."""

import gc
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from qcaliper import __version__
from qcaliper.cli.dataset import dataset
from qcaliper.cli.gate import gate
from qcaliper.cli.predict import predict
from qcaliper.cli.steer import steer
from qcaliper.cli.study import study
from qcaliper.cli.train import train
from qcaliper.cli.verify import verify
from qcaliper.cli.vqc import vqc
from qcaliper.cli.w1 import w1
from qcaliper.errors import InputError, ProofError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000

app = App(
    name="qcaliper",
    help="Proven lower and upper bounds for quantum information.",
    version=__version__,
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
app.command(w1, sort_key=1)
app.command(gate, sort_key=2)
app.command(steer, sort_key=3)
app.command(verify, sort_key=4)
app.command(dataset, sort_key=5)
app.command(train, sort_key=6)
app.command(predict, sort_key=7)
app.command(vqc)
app.command(study, sort_key=9)


def main() -> int:
    """The entry point of the process."""
    # Collecting garbage while Numba loads, and again at exit, is a third of a short run.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    code = run(sys.argv[1:])
    if code == INTERRUPTED:
        os._exit(code)  # A thread that is compiling cannot be stopped, and has nothing to save.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # It is flushed, or broken.
    gc.freeze()
    return code


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit code. Every failure is one message on stderr."""
    try:
        app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (CycloptsError, InputError) as error:
        return _fail(f"error: {error}", BAD_INPUT)
    except ProofError as error:
        return _fail(f"not proven: {error}", FAILED)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        pass
    except OSError as error:
        return _fail(f"error: {error}", BAD_INPUT)
    return 0


def _fail(message: str, code: int) -> int:
    print(f"qcaliper: {message}", file=sys.stderr)
    return code
