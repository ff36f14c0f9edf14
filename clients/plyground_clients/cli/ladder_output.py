"""A ladder's run in the terminal: notices and progress on standard error, results on standard output."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from plyground_clients.cli.support.output import print_json, write_file
from plyground_clients.terminal.history import aligned
from plyground_games.errors import sanitize
from plyground_server.competitions.ladders import export
from plyground_server.competitions.ladders.plan import Plan
from plyground_server.competitions.ladders.results import Report
from plyground_server.competitions.ladders.run import Run, resumed

MAX_CROSSTABLE = 16


@dataclass(frozen=True, slots=True)
class Outputs:
    json: bool
    csv: Path | None
    plot: Path | None


def run_ladder(
    plan: Plan, base: Path, db: str, where: int | str, replaced: Sequence[str], outputs: Outputs
) -> None:
    left_out: dict[str, str] = {}

    def leave_out(name: str, reason: str) -> None:
        left_out[name] = reason
        _notice(f"{name} is left out: {reason}")

    with resumed(plan, base, db, where, replaced, leave_out) as run:
        _play(run)
        report = run.report()
    _present(report, run, left_out, outputs)


def _play(run: Run) -> None:
    remaining, pairs = run.remaining(), run.schedule.pairs
    if pairs < run.plan.pairs_wanted:
        _notice(f"The openings run out, so each pairing plays {pairs} and not {run.plan.pairs_wanted}.")
    longest = timedelta(seconds=round(run.longest_s(remaining)))
    _notice(
        f"Ladder {run.plan.title}: {len(run.entrants)} bots, "
        f"{'at most ' if run.sprt else ''}{run.total:,} matches, "
        f"{remaining:,} to play. That takes {longest} if every bot uses all of its time."
    )
    columns = BarColumn(), MofNCompleteColumn(), "matches, time left", TimeRemainingColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=run.total, completed=run.total - remaining)
        try:
            run.play(lambda stored: bar.advance(task, stored))
        except KeyboardInterrupt:
            _notice("Stopped. The same command goes on from here.")
            raise


def _present(report: Report, run: Run, left_out: dict[str, str], outputs: Outputs) -> None:
    if outputs.json:
        sprt = run.sprt
        test = sprt and {
            "decided": sprt.decided,
            "llr": sprt.llr,
            "pairs": sprt.counts,
            "verdict": sprt.verdict,
        }
        print_json(asdict(report) | {"left_out": left_out, "sprt": test})
    else:
        print(*map(sanitize, _lines(report, run)), sep="\n")
    if outputs.csv:
        write_file(outputs.csv, export.as_csv(report).encode())
    if outputs.plot:
        write_file(outputs.plot, export.as_svg(report).encode())


def _lines(report: Report, run: Run) -> Iterator[str]:
    rows = [
        (
            str(rank),
            each.name,
            f"{each.elo:+.0f} ± {each.error:.0f}",
            *map(str, (each.wins, each.draws, each.losses, each.forfeits)),
            f"{each.ms_per_move:.1f}",
        )
        for rank, each in enumerate(report.standings, start=1)
    ]
    yield from aligned([("#", "BOT", "ELO (95%)", "WON", "DRAWN", "LOST", "FORFEITS", "MS/MOVE"), *rows])
    yield ""
    yield from _crosstable(report)
    yield f"{report.matches:,} matches, {report.distinct_matches:,} distinct."
    yield f"The first seat is worth {report.first_move_elo:+.0f} Elo on these openings."
    if any(not (each.draws or (each.wins and each.losses)) for each in report.standings):
        yield "For a bot that won or lost every match, the size of the gap comes from the prior."
    if report.capped_moves:
        yield f"--move-time cut {report.capped_moves:,} searches short, so a seed may not repeat them."
    for each in report.forfeits:
        yield f"{each.name} forfeited {each.times} ({each.fault}), as in `replay {each.match}`: {each.reason}"
    yield (
        run.sprt.verdict
        if run.sprt
        else f"A server on this database shows it at /ladder?name={quote(report.name)}"
    )


def _crosstable(report: Report) -> Iterator[str]:
    names = [each.name for each in report.standings]
    if len(names) > MAX_CROSSTABLE:
        yield f"With over {MAX_CROSSTABLE} bots the crosstable is only in --json."
        return
    rows = [
        (str(rank), *("-".join(map(str, report.crosstable[name].get(rival, ()))) or "." for rival in names))
        for rank, name in enumerate(names, start=1)
    ]
    yield from aligned([("W-D-L", *(str(rank) for rank in range(1, len(names) + 1))), *rows])
    yield ""


def _notice(text: str) -> None:
    print(sanitize(text), file=sys.stderr)
