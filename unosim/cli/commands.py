"""The commands: each one's options and help, and the public function that answers it.

All else is imported when a command runs, so that `--help` and tab completion are quick.
"""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

import unosim
from unosim.cli.options import EXECUTION, LINEUP, Decorator, complete_rules, complete_strategy, given, option, options
from unosim.cli.progress import showing_progress, tell, terminal_width
from unosim.cli.rule_words import as_one, expressions, one_base, separate_rule_sets
from unosim.errors import InputError, printable

OVERWRITE_FILE = "Replace a file that unosim did not write, or that was edited."
REPORT_GAMES = "Games for each rule set and player count. Matches and other players get a share more.  [default: 500k]"
TUNE_GAMES = "Games in the final test at each player count. The search plays about 300 times as many.  [default: 500k]"
MATCHES_HELP = "Play this many whole matches in place of single games."
PRACTISED_HELP = "Also play with `learned`, which practises first.  [default: where the deck rewards it]"

COMMANDS: dict[str, click.Command] = {}


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        """What a user's function prints goes to stderr, where it spoils no rows. `output.py` gets the true stdout."""
        ctx.obj = sys.stdout
        with redirect_stdout(sys.stderr):
            return super().invoke(ctx)


def command(argument: str = "rules", nargs: int = -1, shell_complete: Any = complete_rules, **more: Any) -> Decorator:
    """Add a command with its one argument, which is by default any number of words for rule sets."""
    declare = click.argument(argument, nargs=nargs, shell_complete=shell_complete, **more)
    return lambda function: COMMANDS.setdefault(function.__name__, click.command(cls=_Command)(declare(function)))


def _answer(function: str, *subjects: object, format: str, effects: bool = False, **arguments: Any) -> None:
    """Call a public function with what was typed, and print its results."""
    from unosim.cli.output import show
    from unosim.results.plots import plot_file, save_plot
    from unosim.results.runs import contents_of, record_of

    things = arguments.pop("things", "games" if arguments.get("matches") is None else "matches")
    if (plot := arguments.pop("plot", None)) is not None:
        plot = plot_file(plot, arguments.get("overwrite", False))
    with showing_progress(things) as progress:
        results = getattr(unosim, function)(*subjects, progress=progress, **given(arguments))
    try:
        show(format, *contents_of(results, effects))
    finally:  # a pipe that was closed, as by `head`, must not cost the plot
        if plot:
            save_plot(record_of(results), plot)
            tell(f"Wrote {printable(str(plot.path))}")


@command()
@options("players", "games", *LINEUP, "seed", "slot", "drama", "precision", *EXECUTION, "save-games")
def run(rules: tuple[str, ...], **arguments: Any) -> None:
    """Who wins, how long does it take, how many penalty cards?

    Each of RULES is an expression such as official+stacking, or a rule file. The default is tang.
    """
    _answer("simulate", *separate_rule_sets(rules), **arguments)


@command()
@options("players", "matches", *LINEUP, "seed", "slot", "precision", *EXECUTION, "save-games")
def match(rules: tuple[str, ...], **arguments: Any) -> None:
    """Who wins a whole match, and how long does it take?

    Each of RULES is an expression such as tang+match.target=300, or a rule file. The default is tang.
    """
    _answer("match", *separate_rule_sets(rules), things="matches", **arguments)


@command()
@option("--game", "I", "The game's number in its run, from 0, or a range like 0-999.  [default: 0]")
@option("--only", "EVENTS...", "Keep only these rows, like laid,drew.")
@option("--hands", "", "Show each seat's hand at its turn.")
@options(players="The player count.  [default: 4]")
@options(*LINEUP, "seed", "format")
@option("--out", "FILE", "Write the rows to a .parquet file.")
@options(overwrite=OVERWRITE_FILE)
def replay(rules: tuple[str, ...], format: str, only: tuple[str, ...], out: str | None, **arguments: Any) -> None:
    """What happened in the games of a run, move by move?

    Give the rules, players, strategies and seed of that run.
    """
    from unosim.cli.output import print_lines, stdout, write_in_utf8

    if only and out is None and format == "table":
        raise InputError("`--only` picks among rows, so it needs `--format csv` or `--out events.parquet`.")
    overwrite = arguments.pop("overwrite")
    games = unosim.replay(*as_one(rules), **given(arguments))
    if out is not None:
        with showing_progress() as progress:
            games.save(out, only or None, overwrite=overwrite, progress=progress)
        tell(f"Wrote {printable(out)}")
    elif format == "table":
        print_lines(games._commentary(terminal_width()))  # noqa: SLF001 (a public method must be kept for ever)
    else:
        write_in_utf8()
        with showing_progress() as progress:  # a bar would get in among rows that go to the terminal
            stdout().writelines(games._text(only or None, format, None if stdout().isatty() else progress))  # noqa: SLF001


@command()
@option("--hand", "CARDS...", 'Your cards, like "red 5, B7, green skip, +4".')
@option("--top", "CARD", "The top of the discards. Without it, the hand is one just dealt.")
@option("--others", "SIZES", "The other hands' sizes, from the next seat on, like 2,6,4.")
@option("--colour", "COLOUR", "The colour named for a black top card.")
@option("--pending", "N", "The penalty that you face, last added to by the previous seat.")
@option("--previous-colour", "COLOUR", "The colour that +4 was laid on, for a challenge.")
@option("--gone", "CARDS...", "Cards that you know to lie in the discards.")
@option("--lacks", "N=COLOUR...", "That seat of --others holds none, like 1=blue.")
@option("--strategy", "NAME", "How you play after the move.  [default: expert]")
@option("--field", "NAME", "How the others play, and who plays a replay.  [default: casual]")
@option("--game", "I", "Take the position from this game of a run.  [default: 0]")
@option("--turn", "N", "The turn of that game, as `unosim replay` numbers them.")
@options(players="The player count of a replay, or for a hand just dealt.  [default: 4]")
@options(seats="The players of a replay, like mia=novice,expert,casual.")
@options("seating", "handicap", games="Games to play on for each move.  [default: 200k]")
@options("seed", "format", "threads")
def advise(rules: tuple[str, ...], **arguments: Any) -> None:
    """What should I play here, and what are my chances?

    \b
    Type a position, or pick one from a replay:
      unosim advise official --hand "red 5, blue 7, wild4" --top "red 7" --others 1
      unosim advise official --game 17 --players 4 --turn 30
    """
    _answer("advise", *as_one(rules), **arguments)


@command(required=True, metavar="BASE OTHER...")
@options("players", "games", matches=MATCHES_HELP)
@options(*LINEUP, "seed", "slot", "drama", "margin")
@options(precision="Play until the differences are this exact, like turns=0.1% of BASE's.")
@options(*EXECUTION, "save-games")
def compare(rules: tuple[str, ...], **arguments: Any) -> None:
    """What does this rule change, and is the change real?

    Each OTHER plays the same seeds as BASE. One with no base of its own is applied to BASE.

    \b
      unosim compare official +stacking +jump-in --players 4
      unosim compare tang +match.target=300 --matches 20k
    """
    _answer("compare", *expressions(rules), **arguments)


@command(metavar="[RULES]")
@option("--toggle", "NAME,NAME...", "House rules or files, each played off and on.")
@option("--vary", "KEY=A,B...", "A key and its values. Give it once for each key.")
@option("--effects", "", "Show what each change does, and which interact.")
@option(
    "--metric",
    "NAME,NAME...",
    "The figures to show, ranked by the first, like win_rate_by_player:mia.  [default: minutes_p50,minutes_p90]",
)
@option("--best", "N", "Show only the N best combinations, or with --effects the N best changes.")
@options("players", games="Games for each rule set and player count, like 1e6 or 500k.  [default: 1e5]")
@options(matches=MATCHES_HELP)
@options(*LINEUP, "seed", "slot", "drama", "margin", "precision", *EXECUTION, "save-games")
def sweep(rules: tuple[str, ...], **arguments: Any) -> None:
    """What does every combination do, and which rules interact?

    The changes are made to RULES, by default tang.

    \b
      unosim sweep official --vary deal.cards=5,7,9 --players 4
      unosim sweep official --toggle stacking,jump-in,seven-zero --effects
    """
    _answer("sweep", *one_base(rules, [*arguments["toggle"], *arguments["vary"]]), **arguments)


@command(metavar="[RULES]")
@option("--even", "", "Find the handicaps that give the players of --seats equal chances.")
@option("--target", "METRIC=A-B...", "Like minutes_p50=6-9, or 'seat_imbalance<3%'.")
@option("--toggle", "NAME,NAME...", "House rules or files that may be added.")
@option("--vary", "KEY=A-B...", "A key and the values that it may take.")
@option("--out", "FILE", "Write the winner as a rule file, unless it misses a target.")
@options(players="Player counts, at each of which the targets must hold.  [default: 2-10]")
@options(games="Games for each finalist and player count. The search plays up to 100 times as many.  [default: 200k]")
@options(matches="Search for whole matches in place of single games, and give each finalist this many.")
@options("strategy", "seats")
@options(seating="Whether players are seated afresh each time.  [default: fixed; with --even, shuffle]")
@options("handicap", "seed", slot="The time that within_slot_rate is about, like 20 or 10-15.")
@options("format", "threads", "cluster", overwrite=OVERWRITE_FILE)
def balance(rules: tuple[str, ...], **arguments: Any) -> None:
    """What should I change to get the game I want?

    The changes are made to RULES, by default tang. The fewest and smallest that meet every target win.

    \b
      unosim balance official --seats mia=novice,dad=expert,gran=casual --even
      unosim balance official --players 3-5 --vary deal.cards=3-9 \\
          --toggle stacking,jump-in --target minutes_p50=3-4
    """
    _answer("balance", *one_base(rules, [*arguments["toggle"], *arguments["vary"]]), **arguments)


@command()
@option("--without", "", "Take each card out of the deck in turn, and show what changes.")
@option("--practised/--no-practised", "", PRACTISED_HELP)
@options(players="Player counts, like 4, 2-6 or 2,4,8.  [default: 4]")
@options("games", *LINEUP, "seed", "slot", "drama")
@options(margin="With --without, the difference too small to matter.  [default: 2%]")
@options(precision="Play until intervals are this narrow, like worth=0.001.")
@options(*EXECUTION, "save-games")
def worth(rules: tuple[str, ...], **arguments: Any) -> None:
    """Which cards are strong, and which are dead?

    Each of RULES is an expression or a rule file. The default is tang. A report on the folder draws the ranking.

    \b
      unosim worth official --out cards
      unosim report cards --out cards.html
      unosim worth no-mercy --without --games 100k
    """
    _answer("worth", *separate_rule_sets(rules), **arguments)


@command("strategies", metavar="STRATEGY...", required=True, shell_complete=complete_strategy)
@options("rules")
@option("--field", "STRATEGY...", "Play only against a table of this strategy.")
@options("players", games="Games for each pairing and player count.  [default: 1e5]")
@options("seed", *EXECUTION)
def tournament(strategies: tuple[str, ...], **arguments: Any) -> None:
    """Which strategy is best?

    Each STRATEGY, a name or a script file, plays against a table of each.
    """
    _answer("tournament", strategies, **arguments)


@command("strategy", nargs=1, required=False, shell_complete=complete_strategy)
@options("rules")
@option("--out", "FILE", "The script to write. It always holds the best so far.", required=True)
@option("--field", "STRATEGY", "The strategy of the other seats.  [default: STRATEGY]")
@options("players", games=TUNE_GAMES)
@options("seed", "format", "threads", overwrite=OVERWRITE_FILE)
def tune(**arguments: Any) -> None:
    """What is a better script for these rules?

    The search starts from STRATEGY, by default casual, and takes a few minutes.
    """
    _answer("tune", **arguments)


@command()
@option("--out", "FILE", "The .json file to write, which then serves as a strategy.")
@option("--field", "STRATEGY", "The strategy of the other seats.  [default: itself]")
@options(players="One player count.  [default: 4]", games="Games of practice.  [default: as many as `learned` plays]")
@options("seed", "format", "threads", overwrite=OVERWRITE_FILE)
def learn(rules: tuple[str, ...], **arguments: Any) -> None:
    """How would somebody play who knows these rules?

    A player practises under RULES, by default tang. It is then tested beside expert, and gives tips.

    \b
      unosim learn ours.toml --players 4 --field casual --out mine.json
    """
    _answer("learn", *as_one(rules), **arguments)


@command("folder", nargs=1, type=click.Path(readable=False), shell_complete=None)
@options(games="A new total for each rule set and player count.  [default: the folder's]")
@options(matches="The same, for a folder of whole matches.")
@options("format", "plot", "threads", "cluster")
def resume(folder: str, **arguments: Any) -> None:
    """Go on with a results folder, or add games to it.

    FOLDER is one that --out made. No rule file or script is needed.
    """
    from unosim.store.folder import plan_in

    _answer("resume", folder, things=plan_in(folder).things, **arguments)


@command(metavar="[RULES... | FOLDER]")
@option("--out", "FILE", "An .html file, or an .md file with its figures beside it.", required=True)
@option("--title", "TEXT", "The page's title.  [default: the rule file's description, or the rules]")
@option("--practised/--no-practised", "", PRACTISED_HELP)
@options("players", games=REPORT_GAMES)
@options(*LINEUP, "seed", slot="Judge whether a game fits in this time.")
@options("margin", "threads", "cluster", overwrite=OVERWRITE_FILE)
def report(rules: tuple[str, ...], **arguments: Any) -> None:
    """Write the balance report: who wins, how long it takes, whether it is exciting, and what each card is worth.

    Later RULES are compared with the first, as in compare. With two, the page is about the second. A results FOLDER is
    shown as it is, and nothing is played.

    \b
      unosim report official +stacking --slot 20 --out report.html
      unosim report results/friday --out friday.md
    """
    with showing_progress() as progress:
        unosim.report(*expressions(rules), progress=progress, **given(arguments))
    tell(f"Wrote {printable(arguments['out'])}")


@command(metavar="[RULES]")
@options("format")
def rules(rules: tuple[str, ...], format: str) -> None:
    """List the bases and house rules, or explain RULES in words.

    RULES is an expression such as official+stacking+deal.cards=5, or a rule file.
    """
    from unosim.cli.output import show
    from unosim.results.description import explain_rules, list_rules, read_rules

    show(format, *(explain_rules(read_rules(" ".join(rules))) if rules else list_rules()))


@command(metavar="[RULES]")
@options("format")
def cards(rules: tuple[str, ...], format: str) -> None:
    """List the bundled cards and the effects, or the deck of RULES.

    A deck is shown with each card's count, its points and what it does, in words that are made from its effects.
    """
    from unosim.cli.output import show
    from unosim.results.description import all_bundled_cards, deck_cards, read_rules

    show(format, *(deck_cards(read_rules(" ".join(rules))) if rules else all_bundled_cards()))


@command("name", nargs=1, required=False, shell_complete=complete_strategy)
@options("format")
def strategies(name: str | None, format: str) -> None:
    """List the built-in strategies, or show what NAME resolves to.

    NAME is a strategy or a script file. What is shown can be saved as a script of your own.
    """
    from unosim.cli.output import show, stdout, write_in_utf8
    from unosim.results.description import explain_strategy, list_strategies

    if name is not None and not stdout().isatty():
        write_in_utf8()
    show(format, *(list_strategies() if name is None else explain_strategy(name)))
