"""Values that draw themselves."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from crossgrid.drawing.figure import Figure


class Drawable(ABC):
    """A value that can be written as a picture and that shows itself in a notebook."""

    @abstractmethod
    def _figures(self) -> Sequence[Figure]: ...

    def _repr_svg_(self) -> str | None:
        from crossgrid.drawing.svg import draw_svg

        figures = self._figures()
        return draw_svg(figures) if figures else None
