"""`python -m qcaliper` is the `qcaliper` command."""

from qcaliper.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
