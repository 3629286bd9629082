"""`crossgrid convert`."""

from argparse import ArgumentParser, Namespace

from crossgrid.cli.emit import emit_grids, require_output
from crossgrid.cli.options import add_options, set_command
from crossgrid.cli.output import Status
from crossgrid.formats.files import read_puzzles


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a .puz, .ipuz, .jpz, .xd, JSON or text file, or -")
    parser.add_argument(
        "output",
        nargs="?",
        type=lambda path: None if path == "-" else path,
        metavar="OUT",
        help="a .puz, .ipuz, .xd, .json, .txt, .svg or .png to write (default: print the grid)",
    )
    add_options(parser, "--block", "--json")
    set_command(
        parser,
        run,
        "convert monday.puz monday.ipuz",
        "convert monday.jpz grid.svg",
        "convert bits.txt --block 1",
    )


def run(args: Namespace) -> Status:
    require_output(args)
    emit_grids(read_puzzles(args.input, block=args.block), args)
    return Status.DONE
