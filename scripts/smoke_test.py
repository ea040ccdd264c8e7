"""Uses each part of an installed qcaliper once. `scripts/check_install.sh` runs it."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import qcaliper as qc
from qcaliper.learn import SteeringSurrogate, W1Surrogate, published_regressors
from qcaliper.vqc import TextFeatures, make_route

assert Path(qc.__file__).is_relative_to(sys.prefix), "this is not the installed copy"
assert not os.access(Path(qc.__file__).parent, os.W_OK), "the installed copy is not read-only"

assert abs(qc.w1("ghz:3", "zero:3").value - (1 + 0.5**0.5)) < 1e-5
assert qc.steerability("isotropic:3:0.6", settings=3).verdict == "steerable"
assert abs(W1Surrogate.pretrained(3).predict("basis:011", "zero:3")[0] - 2) < 0.02
assert SteeringSurrogate.pretrained().predict(qc.random_state(9, rank=4, seed=0))[0]

words, labels = TextFeatures().transform(["red wine", "green tea"] * 20), ["wine", "tea"] * 20
assert make_route("votes", random_state=0).fit(words, labels).score(words, labels) == 1

command = Path(sys.executable).with_name("qcaliper")
subprocess.run([command, "w1", "bell", "zero:2", "--report", "a.html"], check=True)
assert "<img" in Path("a.html").read_text(encoding="utf-8")

assert importlib.util.find_spec("xgboost") is None
try:
    published_regressors()
except qc.InputError as error:
    message = str(error)
assert "pip install '.[zoo]'" in message

print(f"qcaliper works on Python {sys.version.split()[0]}, read-only.")
