"""What version 1 of each format stored must open whole for good. Never regenerate `stored-1`."""

import shutil
from pathlib import Path

import pytest

from crossgrid import Exact, Grid, Puzzle, count_grids, list_grids, read_puzzle, sample_grids

STORED = Path(__file__).parent / "stored-1"
PUZZLE = Puzzle(
    Grid(["...", ".#.", "..."]),
    {
        (0, 0): "STAR",
        (0, 1): "R",
        (0, 2): "Y",
        (1, 0): "T",
        (1, 2): "E",
        (2, 0): "S",
        (2, 1): "E",
        (2, 2): "T",
    },
    circles=frozenset({(2, 2)}),
    clues={
        (1, "across"): "Like a clear night",
        (3, "across"): "Put",
        (1, "down"): "Begins",
        (2, "down"): "Still",
    },
    title="Night shift",
)


@pytest.mark.parametrize("suffix", ["json", "ipuz", "xd", "puz"])
def test_written_puzzles(suffix):
    assert read_puzzle(STORED / f"puzzle.{suffix}") == PUZZLE


def test_a_work_folder_is_used_as_it_is(tmp_path):
    folder = shutil.copytree(STORED / "work", tmp_path / "work")
    before = {file: file.stat().st_mtime_ns for file in folder.glob("*.bin")}
    assert set(sample_grids(6, n=1000, seed=1, engine="frontier", work_dir=folder)) == set(list_grids(6))
    assert {file: file.stat().st_mtime_ns for file in folder.glob("*.bin")} == before
    assert count_grids(6, engine="frontier", work_dir=folder) == Exact(48)
