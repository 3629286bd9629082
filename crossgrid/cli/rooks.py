"""`crossgrid rooks`: the arguments of its subcommands."""

from argparse import ArgumentParser

from crossgrid.cli import rook_counts, rook_placements
from crossgrid.cli.options import add_engine, add_options, set_command
from crossgrid.rooks.count import ENGINES
from crossgrid.rooks.placements import LISTING_ENGINES

GRID_HELP = "a text grid or a puzzle file; - for standard input"
EPILOG = """A complete placement has exactly one rook in each across and down word, one-cell words included.

examples:
  crossgrid rooks count grid.txt --verify
  crossgrid rooks sample grid.txt -o rooks.svg
  crossgrid rooks census 8"""


def configure(parser: ArgumentParser) -> None:
    parser.epilog = EPILOG
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, add_arguments, summary in (
        ("count", _count, "count the complete placements exactly"),
        ("check", _check, "name each word that a placement misses or attacks twice"),
        ("list", _list, "stream every complete placement"),
        ("sample", _sample, "draw complete placements exactly uniformly"),
        ("cells", _cells, "count the complete placements that use each cell"),
        ("build", _build, "give a square grid with exactly R placements"),
        ("census", _census, "count the placements of every permutation grid of a side"),
    ):
        add_arguments(
            commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        )


def _add_permutation(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--permutation", metavar="W", help="use the grid with blocks at (i, W(i)): 2413, or 2,4,1,3"
    )


def _add_grid(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help=GRID_HELP)
    _add_permutation(parser)
    add_options(parser, "--block", "--timeout", "-o", "--json")


def _count(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help=GRID_HELP)
    _add_permutation(parser)
    parser.add_argument(
        "--polynomial", action="store_true", help="count non-attacking placements of each size"
    )
    add_engine(parser, ENGINES)
    add_options(
        parser, "--verify", "--block", "--limit", "--timeout", "--jobs", "--scheduler", "-o", "--json"
    )
    set_command(
        parser,
        rook_counts.run_count,
        "rooks count grid.txt --verify",
        "rooks count puzzle.puz --polynomial",
        "rooks count --permutation 27481635",
    )


def _check(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="GRID", help=GRID_HELP)
    parser.add_argument(
        "placement", metavar="PLACEMENT", help="a file of cells, of JSON, or of the grid with R for each rook"
    )
    parser.add_argument("--one-based", action="store_true", help="pairs of numbers count from 1, not from 0")
    add_options(parser, "--block", "-o", "--json")
    set_command(parser, rook_placements.run_check, "rooks check grid.txt rooks.txt")


def _list(parser: ArgumentParser) -> None:
    _add_grid(parser)
    add_engine(parser, LISTING_ENGINES)
    add_options(parser, "--limit", "--jobs", "--scheduler")
    set_command(
        parser,
        rook_placements.run_list,
        "rooks list grid.txt --limit 10",
        "rooks list --permutation 2143 -o all.svg",
    )


def _sample(parser: ArgumentParser) -> None:
    _add_grid(parser)
    add_options(parser, "-n", "--seed")
    set_command(parser, rook_placements.run_sample, "rooks sample grid.txt -n 5 --seed 1")


def _cells(parser: ArgumentParser) -> None:
    _add_grid(parser)
    set_command(parser, rook_counts.run_cells, "rooks cells grid.txt", "rooks cells grid.txt -o heat.svg")


def _build(parser: ArgumentParser) -> None:
    parser.add_argument("placements", nargs="?", type=int, metavar="R", help="the number of placements")
    _add_permutation(parser)
    add_options(parser, "-o", "--json")
    set_command(parser, rook_placements.run_build, "rooks build 7", "rooks build --permutation 2413 -o w.svg")


def _census(parser: ArgumentParser) -> None:
    parser.add_argument("side", type=int, metavar="N", help="the side of the grids")
    add_options(parser, "--verify", "--timeout", "--jobs", "--scheduler", "-o", "--json")
    set_command(parser, rook_counts.run_census, "rooks census 8", "rooks census 9 -o best.svg")
