"""Results that show themselves. These are the only imports that run upwards, and they are lazy."""

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Displayed:
    """A subclass names the module of `qcaliper.report.views` that lays it out."""

    view: ClassVar[str]

    def __init_subclass__(cls, view: str | None = None) -> None:
        cls.view = view or cls.view

    def plot(self) -> "Figure":
        """Draw the result in a new pyplot figure."""
        from matplotlib import pyplot

        from qcaliper.report.results import view_of

        return view_of(self).draw(self, pyplot.figure())

    def _repr_html_(self) -> str:
        from qcaliper.report.results import for_notebook

        return for_notebook(self)
