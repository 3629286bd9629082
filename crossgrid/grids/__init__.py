"""The grids job: check, list, count, sample and design."""
