"""`crossgrid list`."""

from argparse import ArgumentParser, Namespace

from crossgrid.cli.emit import emit_grids
from crossgrid.cli.options import add_engine, add_options, add_rules, rules_from, set_command
from crossgrid.cli.output import Status, report_stream
from crossgrid.cli.progress import progress_bar
from crossgrid.grids.listing import list_grids
from crossgrid.solvers.driver import ENGINES


def configure(parser: ArgumentParser) -> None:
    add_options(parser, "size", "--limit", "--timeout", "--jobs", "--scheduler", "-o", "--json")
    add_engine(parser, ENGINES)
    add_rules(parser)
    set_command(
        parser, run, "list 5", "list 5 -o all.svg", "list 7x9 --symmetry left-right --limit 10 --json"
    )


def run(args: Namespace) -> Status:
    with (
        progress_bar(streaming=args.output is None) as progress,
        list_grids(
            args.size,
            rules_from(args),
            engine=args.engine,
            limit=args.limit,
            timeout=args.timeout,
            jobs=args.jobs,
            scheduler=args.scheduler,
            progress=progress,
        ) as grids,
    ):
        emit_grids(grids, args)
    return report_stream(grids.outcome, "no grid obeys these rules")
