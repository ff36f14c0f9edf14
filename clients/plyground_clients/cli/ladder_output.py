"""A ladder in the terminal: notices and progress on standard error, results on standard output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from plyground_clients.cli.support.output import print_json, write_file
from plyground_clients.terminal.history import aligned
from plyground_games import BadInput
from plyground_games.errors import sanitize
from plyground_server.competitions.ladders import export, feedback
from plyground_server.competitions.ladders.field import Field
from plyground_server.competitions.ladders.report import report_on
from plyground_server.competitions.ladders.results import Report, rank_of, score_text, whole
from plyground_server.competitions.ladders.run import Run
from plyground_server.competitions.ladders.sprt import Sprt
from plyground_server.store import ladder_setups
from plyground_server.store.access.database import Database

MAX_CROSSTABLE = 16
_SHOWN = {
    "public": "A server on this database shows it, with these names, at {}",
    "pseudonyms": "A server on this database shows it, under pseudonyms, at {}",
    "private": "No server shows it.",
}


def tell_of_field(field: Field) -> None:
    for name, left_out in field.left_out.items():
        _notice(f"{name} is left out: {left_out.reason}")
    if field.passed_over:
        _notice(f"Not taken for bots: {', '.join(field.passed_over)}. To enter one, give its path.")


def play(run: Run, review_s: float) -> None:
    remaining, pairs, plan = run.remaining(), run.schedule.pairs, run.plan
    if pairs < plan.pairs_wanted:
        _notice(f"The openings run out, so each pairing plays {pairs} and not {plan.pairs_wanted}.")
    if plan.game == "tic-tac-toe" and plan.openings == "balanced":
        _notice("The first two moves are set. With --openings none, the bots' own are tested too.")
    longest = timedelta(seconds=round(run.longest_s(remaining)))
    _notice(
        f"Ladder {plan.title}: {len(run.entrants)} bots, "
        f"{'at most ' if run.sprt else ''}{run.total:,} matches, "
        f"{remaining:,} to play. That takes {longest} if every bot uses all of its time."
    )
    with _progress("matches", run.total - remaining, run.total) as advance:
        run.play(advance)
    if review_s and (waiting := run.unreviewed()):
        _notice(f"Reviewing {len(waiting)} bot{'s' * (len(waiting) > 1)}, for up to {review_s:g} s each.")
        with _progress("reviews", 0, len(waiting)) as advance:
            run.review(waiting, review_s, advance)


def present(
    database: Database,
    name: str,
    sprt: Sprt | None,
    *,
    json: bool,
    csv: Path | None,
    plot: Path | None,
    report: Path | None,
    compare: str | None,
) -> None:
    with database.snapshot() as connection:
        now, before = report_on(connection, name), report_on(connection, compare) if compare else None
        if json:
            test = sprt and {
                "decided": sprt.decided,
                "llr": sprt.llr,
                "pairs": sprt.counts,
                "verdict": sprt.verdict,
            }
            print_json(asdict(now) | {"sprt": test} | ({"before": before} if before else {}))
        else:
            shown = _SHOWN[ladder_setups.stored(connection, name).visibility].format(
                f"/ladder?name={quote(name)}"
            )
            lines = [
                *_lines(now),
                *(_changes(now, before) if before else ()),
                sprt.verdict if sprt else shown,
            ]
            print(*map(sanitize, lines), sep="\n")
        if csv:
            write_file(csv, export.as_csv(now).encode())
        if plot:
            write_file(plot, export.as_svg(now).encode())
        if report:
            _write_report(report, feedback.files_for(connection, now))


def _write_report(folder: Path, files: Iterator[tuple[str, str]]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files:
            (folder / name).write_bytes(text.encode())
    except OSError as error:
        raise BadInput(f"Cannot write {error.filename}: {error.strerror}.") from None
    _notice(f"The report is in {folder}: index.html, grades.csv, and a page for each entrant.")


@contextmanager
def _progress(what: str, done: int, total: int) -> Iterator[Callable[[int], None]]:
    columns = BarColumn(), MofNCompleteColumn(), f"{what}, time left", TimeRemainingColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=total, completed=done)
        try:
            yield lambda count: bar.advance(task, count)
        except KeyboardInterrupt:
            _notice("Stopped. The same command goes on from here.")
            raise


def _lines(report: Report) -> Iterator[str]:
    yield from _standings(report)
    yield ""
    yield from _crosstable(report)
    left = (report.total or 0) - report.matches
    unplayed = f" {left:,} are still to play." if left > 0 else ""
    yield f"{report.matches:,} matches, {report.distinct_matches:,} distinct.{unplayed}"
    if 2 * report.distinct_matches < report.matches:
        yield "So many matches repeat each other that the intervals may be too narrow."
    yield f"The first seat is worth {whole(report.first_move_elo):+} Elo on these openings."
    if any(not (each.draws or (each.wins and each.losses)) for each in report.standings):
        yield "For a bot that won or lost every match, the size of the gap comes from the prior."
    if report.capped_moves:
        yield f"--move-time cut {report.capped_moves:,} searches short, so a seed may not repeat them."
    for each in report.forfeits:
        yield f"{each.name} forfeited {each.times} ({each.fault}), as in `replay {each.match}`: {each.reason}"
    yield from (f"{name} did not play: {reason}" for name, reason in report.left_out.items())


def _standings(report: Report) -> list[str]:
    header = ["#", "BOT", "ELO (95%)", "WON", "DRAWN", "LOST", "FORFEITS", "MS/MOVE"]
    header += [*(f"VS {each} (95%)" for each in report.baselines), "PASSED" * bool(report.pass_marks)]
    rows = [
        (
            *(str(rank), each.name, f"{whole(each.elo):+} ± {whole(each.error)}"),
            *map(str, (each.wins, each.draws, each.losses, each.forfeits)),
            f"{each.ms_per_move:.1f}",
            *(score_text(report.scores.get(each.name, {}).get(baseline)) for baseline in report.baselines),
            {True: "yes", False: "no", None: ""}[report.passed.get(each.name)],
        )
        for rank, each in ((rank_of(report, each), each) for each in report.standings)
    ]
    return aligned([header, *rows])


def _crosstable(report: Report) -> Iterator[str]:
    names = [each.name for each in report.standings]
    ranks = [rank_of(report, each) for each in report.standings]
    if len(names) > MAX_CROSSTABLE:
        yield f"With over {MAX_CROSSTABLE} bots the crosstable is only in --json."
        return
    rows = [
        (str(rank), *("-".join(map(str, report.crosstable[name].get(rival, ()))) or "." for rival in names))
        for rank, name in zip(ranks, names, strict=True)
    ]
    yield from aligned([("W-D-L", *(str(rank) for rank in ranks)), *rows])
    yield ""


def _changes(now: Report, before: Report) -> Iterator[str]:
    """Ratings are relative to each ladder's own field. Scores against a shared baseline are not."""
    baselines = [each for each in now.baselines if each in before.baselines]

    def cells(report: Report, name: str) -> list[str]:
        place = next((each for each in report.standings if each.name == name), None)
        if place is None:
            return ["left out" if name in report.left_out else "absent", *["-"] * (1 + len(baselines))]
        scores = (report.scores.get(name, {}).get(each) for each in baselines)
        return [
            str(rank_of(report, place)),
            str(whole(place.elo)),
            *(f"{each.share:.0%}" if each else "-" for each in scores),
        ]

    names = [
        name
        for report in (now, before)
        for name in (*(each.name for each in report.standings), *report.left_out)
    ]
    rows = [
        (name, *map(" -> ".join, zip(cells(before, name), cells(now, name), strict=True)))
        for name in dict.fromkeys(names)
    ]
    yield from ("", f"From {before.name} to {now.name}:")
    yield from aligned([("BOT", "PLACE", "ELO", *(f"VS {each}" for each in baselines)), *rows])
    if not (now.anchors and now.anchors == before.anchors):
        yield "The two have no --anchor in common, so their ratings are on different scales."
    yield ""


def _notice(text: str) -> None:
    print(sanitize(text), file=sys.stderr)
