"""`crossgrid sample`."""

from argparse import ArgumentParser, Namespace

from crossgrid.cli.emit import emit_grids
from crossgrid.cli.options import add_engine, add_options, add_rules, rules_from, set_command
from crossgrid.cli.output import Status, report_stream
from crossgrid.cli.progress import progress_bar
from crossgrid.grids.engines import ENGINES
from crossgrid.grids.sample import sample_grids


def configure(parser: ArgumentParser) -> None:
    add_options(parser, "size", "-n", "--seed", "--timeout", "--jobs", "--work-dir", "--scheduler")
    add_options(parser, "-o", "--json")
    add_engine(parser, ENGINES)
    add_rules(parser)
    set_command(parser, run, "sample 15", "sample 15 -n 12 --seed 1 --words ..78 -o grids.svg")


def run(args: Namespace) -> Status:
    with (
        progress_bar(streaming=args.output is None) as progress,
        sample_grids(
            args.size,
            rules_from(args),
            n=args.n,
            seed=args.seed,
            engine=args.engine,
            timeout=args.timeout,
            jobs=args.jobs,
            work_dir=args.work_dir,
            scheduler=args.scheduler,
            progress=progress,
        ) as grids,
    ):
        emit_grids(grids, args)
    return report_stream(grids.outcome, "no grid obeys these rules")
