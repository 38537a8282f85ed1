from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.figure import Figure

import unosim

FEW = {"games": 400, "threads": 1}


@pytest.fixture(scope="module")
def results():
    return {
        "run": unosim.simulate(["official", "tang"], players=[2, 4], **FEW),
        "seats": unosim.simulate("official", players=3, **FEW),
        "match": unosim.match(seats="$a$=novice,casual", matches=50),
        "compare": unosim.compare("official", "+stacking", "+draw-to-match", players=[2, 4], **FEW),
        "sweep": unosim.sweep("official", toggle="stacking,draw-to-match", players=4, **FEW),
        "worth": unosim.worth("official", **FEW),
        "tournament": unosim.tournament(["casual", "random"], players=[2, 4], **FEW),
        "advise": unosim.advise("official", hand="red 5, blue 7", top="red 7", others=1, **FEW),
    }


def draw(results, *metric, **options):
    return results.plot(*metric, ax=Figure().add_subplot(), **options)


def bars(ax):
    ends = [bar.get_x() + bar.get_width() for bar in ax.patches]
    return dict(zip((text.get_text() for text in ax.texts[::2]), ends, strict=True))


def test_a_table_has_the_summarys_figures(results):
    table = results["run"].table("turns", "win_rate:3", intervals=True)
    names = [f"{name}{end}" for name in ("turns", "win_rate:3") for end in ("", "_low", "_high")]
    assert list(table.columns) == ["rules", "players", "lineup", *names]
    turns = results["run"].summary().query("metric == 'turns'")
    assert table[["rules", "players", *names[:3]]].to_numpy().tolist() == (
        turns[["rules", "players", "estimate", "low", "high"]].to_numpy().tolist()
    )
    assert table["win_rate:3"].isna().tolist() == [True, False] * 2
    assert list(results["seats"].table("win_rate").columns[3:]) == ["win_rate:1", "win_rate:2", "win_rate:3"]


def test_a_comparisons_table_has_the_baseline_and_the_changes(results):
    table = results["compare"].table("turns", intervals=True).query("players == 4").set_index("rules")
    rows = results["compare"].summary().query("metric == 'turns' and players == 4").set_index("rules")
    assert table.loc["official", "turns"] == rows["baseline"].iloc[0]
    for column, source in {
        "turns": "estimate",
        "turns_change": "difference",
        "turns_change_low": "difference_low",
    }.items():
        assert table[column].drop("official").to_dict() == rows[source].to_dict()


def test_every_result_has_a_table_and_a_plot(results):
    expected = {
        "run": (4, "turns_p50"),
        "match": (1, "match_win_rate:$a$"),
        "compare": (6, "seat_imbalance_change"),
        "sweep": (4, "stacking"),
        "worth": (1, "worth:wild4"),
        "tournament": (12, "win_ratio"),
        "advise": (3, "win_rate_gap"),
    }
    for name, (rows, column) in expected.items():
        table = results[name].table()
        assert (len(table), column in table) == (rows, True), name
        assert draw(results[name]).containers


def test_each_chart_draws_the_figures_that_fit_it(results):
    lines = [line.get_ydata().tolist() for line, *_ in draw(results["run"], "turns").containers]
    assert lines[0] + lines[1] == results["run"].table("turns")["turns"].tolist()
    seats = [bar.get_height() / 100 for bar in draw(results["seats"]).patches]
    assert seats == pytest.approx(results["seats"].table("win_rate").iloc[0, 3:].tolist())
    changes = results["compare"].table("turns").query("players == 2")["turns_change"].tolist()
    assert bars(draw(results["compare"], "turns", players=2)) == {"+stacking": changes[1], "+draw-to-match": changes[2]}
    effects = results["sweep"].effects().query("metric == 'turns' and context == 'alone'")["difference"].tolist()
    assert bars(draw(results["sweep"], "turns")) == {"stacking": effects[0], "draw-to-match": effects[1]}
    assert list(bars(draw(results["sweep"], "turns", kind="pairs")).values()) == effects[2:]
    assert bars(draw(results["worth"]))["+4"] == pytest.approx(100 * results["worth"].table().loc[0, "worth:wild4"])
    ranking = results["tournament"].table().query("players == 4 and field == 'all'").set_index("strategy")
    assert bars(draw(results["tournament"])) == pytest.approx(ranking["win_ratio"].to_dict())
    shares = draw(results["seats"], "jumps", kind="hist").patches[0].get_data().values
    assert shares.tolist() == [100]


def test_a_distribution_has_a_line_for_each_table(results):
    for name, lines in {"run": 2, "advise": 3, "tournament": 4}.items():
        assert len(draw(results[name], kind="hist").get_legend().get_texts()) == lines


def test_a_plot_follows_the_users_style_and_leaves_it_alone(results):
    with matplotlib.rc_context({"axes.prop_cycle": "cycler(color=['lime', 'red'])"}):
        before = dict(dict.items(matplotlib.rcParams))
        ax = draw(results["match"])
        assert dict(dict.items(matplotlib.rcParams)) == before
    assert ax.patches[0].get_facecolor()[:3] == (0, 1, 0)
    assert not any(text.get_parse_math() for text in ax.texts)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda run: run.table("turn"), "`turns`"),
        (lambda run: run.table("win_rate:9"), "no such group"),
        (lambda run: draw(run, "lead_changes"), "drama"),
        (lambda run: draw(run, "turns,minutes"), "one metric"),
        (lambda run: draw(run, players=3), "2 or 4"),
        (lambda run: draw(run, "win_rate", players="2,4"), "one player count"),
        (lambda run: draw(run, kind="pie"), "hist"),
        (lambda run: draw(run, "win_rate", kind="hist"), "no histogram"),
        (lambda run: unosim.plot(run.table()), "estimate"),
        (lambda _: draw(unosim.simulate("limits.turns=2", players=2, games=5), "turns"), "won"),
    ],
)
def test_refusals(results, ask, cause):
    with pytest.raises(unosim.InputError, match=cause):
        ask(results["run"])


def test_a_command_draws_into_a_file_and_spares_the_users_own(unosim_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = ("run", "--players", "2", "--games", "50", "--plot")
    for name, start in {"a.png": b"\x89PNG", "a.pdf": b"%PDF", "a.svg": b"<?xml"}.items():
        assert unosim_cli(*run, name).returncode == 0
        assert Path(name).read_bytes().startswith(start)
    assert unosim_cli(*run, "a.svg").returncode == 0
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    Path("mine.png").write_text("mine")
    for name, cause in {"mine.png": "results folder", "a.jpg": ".png"}.items():
        refused = unosim_cli(*run, name)
        assert (refused.returncode, refused.stdout, cause in refused.stderr) == (2, "", True)
    assert unosim_cli(*run, "mine.png", "--overwrite").returncode == 0


def test_five_variants_are_one_ranked_table(unosim_cli):
    variants = ("+stacking", "+jump-in", "+draw-to-match", "+seven-zero", "+same-number")
    lines = unosim_cli(
        "compare", "official", *variants, "--players", "4", "--games", "2k", "--drama"
    ).stdout.splitlines()
    table = unosim.compare("official", *variants, players=4, games=2000).table().sort_values("minutes", ascending=False)
    ranked = [name.removeprefix("official") for name in table["rules"] if name != "official"]
    assert [line.split()[0] for line in lines if line.startswith(variants)][:5] == ranked
    assert len(lines) <= 45


@pytest.mark.parametrize("rules", ["tang+match.format=chips+match.games=2+deal.cards=1", "tang+partners"])
def test_saved_matches_add_up_to_the_summary(rules, tmp_path):
    asked = {"seats": "mia=novice,dad=expert,casual,casual", "seating": "shuffle", "save_games": True}
    unosim.match(rules, **asked, matches=150, out=tmp_path)
    resumed = unosim.resume(tmp_path, matches=300)
    matches, table = unosim.load(tmp_path).games(), resumed.table("turns", "games_per_match", "match_win_rate").iloc[0]
    assert matches.equals(unosim.match(rules, **asked, matches=300).games())
    assert matches["match"].tolist() == list(range(300))
    assert matches[["turns", "games_per_match"]].mean().tolist() == pytest.approx(table.iloc[3:5].tolist())
    winners = matches["winner_player"].str.get_dummies(", ")
    shares = winners.div(winners.sum(axis=1), axis=0).mean().add_prefix("match_win_rate:")
    assert shares.to_dict() == pytest.approx(table.iloc[5:].to_dict())
    assert matches["winner_seat"].isna().tolist() == (winners.sum(axis=1) > 1).tolist()
