"""A walker whose counts are as large as those of a far larger grid."""

from crossgrid.grids.quadrants.walk import Walker


class ScaledWalker(Walker):
    """Each side starts from the factor in place of 1."""

    def __init__(self, tables, factor):
        super().__init__(tables, lambda: None)
        self.factor = factor

    def start(self, lanes):
        return [side._replace(rows=side.rows * self.factor) for side in super().start(lanes)]
