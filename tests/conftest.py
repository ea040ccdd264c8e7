import json

import pytest
from hypothesis import settings

from qcaliper.cli.main import run

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=25)
settings.load_profile("quick")


class CommandLine:
    """Runs `qcaliper` in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def call(self, *arguments):
        code = run([str(argument) for argument in arguments])
        return code, *self._capsys.readouterr()

    def output(self, *arguments):
        code, out, err = self.call(*arguments)
        assert code == 0, err
        return out

    def json(self, *arguments):
        return json.loads(self.output(*arguments, "--json"))

    def error(self, *arguments, code=2):
        exit_code, out, err = self.call(*arguments)
        assert (exit_code, out) == (code, "")
        assert len(err.splitlines()) == 1
        return err


@pytest.fixture
def cli(capsys):
    return CommandLine(capsys)
