"""Reading scripts: from files as people save them, and from Python."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unosim import InputError, Strategy, describe
from unosim.reporting.commands import can_be_typed
from unosim.rules.card_keys import ID
from unosim.rules.conditions import FACTS, SIGNS
from unosim.rules.expression import parse_rules
from unosim.run.job import Job
from unosim.strategy.behaviour import parse_line
from unosim.strategy.language import OPTIONS, WORDS, Decision, Options, Slip
from unosim.strategy.lineup import Lineup, Seating, read_seats
from unosim.strategy.script import find_strategy, lines_of, rate_of, script_keys

SCRIPT = """description = "周五的打法"
play = [
  "hold black if coloured_hand > 2 and next_hand > 1",  # "save them"
  "prefer longest_colour",
]

[slips]
missed_uno = 0.1
"""


def texts(strategy, decision):
    return [str(line) for line in lines_of(strategy, decision)]


def keys_of(tmp_path, text, encoding="utf-8", name="mine.toml"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return script_keys(find_strategy(tmp_path / name)) | {"name": ""}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SCRIPT, "utf-8-sig"),
        (SCRIPT, "utf-16"),
        (SCRIPT.replace("\n", "\r\n"), "utf-8"),
        (SCRIPT.replace("0.1", "'.1'"), "utf-8"),
        (SCRIPT.replace("0.1", "'10%'"), "utf-32"),
        (SCRIPT.upper(), "utf-8"),
        (SCRIPT.replace("_", "-"), "utf-8"),
        (SCRIPT.replace("colour", "color"), "utf-8"),
        (SCRIPT.replace(" > ", ">").replace("prefer ", "  prefer   "), "utf-8"),
        (SCRIPT.replace("next_hand > 1", "1 < next_hand"), "utf-8"),
    ],
)
def test_a_script_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert keys_of(tmp_path, text, encoding, "我的 打法.toml") == keys_of(tmp_path, SCRIPT)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("prefer longest", "prefr longest", 4, "Did you mean `prefer`?"),
        ("longest_colour", "longest_colour?", 4, "Did you mean `longest_colour`?"),
        ("next_hand", "nxt_hand", 3, "Did you mean `next_hand`?"),
        ("> 2 and", "> 2 or", 3, "join only with `and`"),
        ("> 2", "> 2.5", 3, "a whole number"),
        ("> 2", "=> 2", 3, "`=>` is not one of"),
        ("black if", "black when", 3, "`when` follows `black`"),
        ("play =", "plya =", 2, "Did you mean `play`?"),
        ("play =", "give =", 3, "cannot `hold`"),
        ("play =", "challenge =", 3, "not a word for seats"),
        ("missed_uno", "mised_uno", 8, "Did you mean `missed_uno`?"),
        ("0.1", "10", 8, "from 0 to 1"),
        ("0.1", "'0,1'", 8, "such as 0.1 or 10%, not `0,1`"),
        ("[slips]", "[deal]", 7, "no key `deal`"),
        ("prefer longest_colour", "avoid black, prefer skip", 4, "`black,` is not a word"),
        ("0.1", "nan", 8, "from 0 to 1"),
        ("[slips]\n", "", 7, "no key `missed_uno`"),
        ("missed_uno = 0.1", "target = []", 8, "Move it above"),
        ("description", "extends", 1, "There is no strategy"),
        ('description = "周五的打法"', 'extends = "mine.toml"', 1, "in a cycle"),
    ],
)
def test_a_mistake_gets_its_file_line_and_cause(tmp_path, old, new, line, cause):
    with pytest.raises(InputError, match=rf"mine.toml`, line {line}: .*{re.escape(cause)}"):
        keys_of(tmp_path, SCRIPT.replace(old, new))


def test_the_limits_are_256_lines_and_16_conditions():
    longest = "avoid black if " + " and ".join(f"hand > {n}" for n in range(16))
    assert len(lines_of(Strategy("long", play=[longest] * 256), Decision.PLAY)) == 256
    with pytest.raises(InputError, match="257 lines"):
        Strategy("long", play=[longest] * 257)
    with pytest.raises(InputError, match="17 conditions"):
        Strategy("long", play=[f"{longest} and hand > 1"])


def test_extends_is_relative_to_its_file_and_at_most_32_deep(tmp_path):
    (tmp_path / "1.toml").write_text('extends = "novice"')
    for depth in range(2, 34):
        (tmp_path / f"{depth}.toml").write_text(f'extends = "{depth - 1}.toml"')
    assert rate_of(find_strategy(tmp_path / "32.toml"), Slip.MISPLAY) > 0
    with pytest.raises(InputError, match="more than 32 files deep"):
        find_strategy(tmp_path / "33.toml")


def test_extends_takes_a_path_as_windows_writes_it(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "base.toml").write_text(SCRIPT, encoding="utf-8")
    assert keys_of(tmp_path, r"extends = 'more\base.toml'")["slips"] == {"missed_uno": 0.1}


def test_answer_follows_play_unless_a_script_on_the_way_sets_it():
    parent = Strategy("parent", play=["prefer skip"], jump=["hold any"])
    child = Strategy("child", extends=parent, play=["prefer draw2"])
    assert texts(child, Decision.ANSWER) == texts(child, Decision.PLAY_DRAWN) == ["prefer draw2"]
    assert texts(child, Decision.JUMP) == ["hold any"]
    assert texts(child, Decision.NAME_COLOUR) == ["prefer longest_colour"]


def test_a_script_written_out_reads_back_the_same(tmp_path):
    mine = Strategy("mine", description='a "b"\n\x7f\\', extends="novice", answer=[], wild=["avoid peek if hand != 2"])
    for whole in (False, True):
        assert keys_of(tmp_path, mine.to_toml(whole=whole)) == script_keys(mine) | {"name": ""}


def test_a_script_is_shown_with_its_spaces_and_emoji_as_they_are():
    description = "Papa\xa0: 👨\u200d👩\u200d👧, می\u200cخواهم, 5\u2009km, Sil\xadbe"
    assert description in repr(describe(strategy=Strategy("mine", description=description)))


def test_a_comma_missing_in_python_is_refused():
    with pytest.raises(InputError, match="`skip` follows `blackprefer`"):
        Strategy("mine", play=["avoid black" + "prefer skip"])


def test_a_script_can_be_typed_only_if_its_name_means_it(tmp_path):
    def is_typed(lineup):
        return can_be_typed([Job(parse_rules("tang"), lineup, 0)])

    impostor = Strategy("expert", extends="expert", play=["prefer black"])
    (tmp_path / "mine.toml").write_text(SCRIPT, encoding="utf-8")
    from_file = find_strategy(tmp_path / "mine.toml")
    assert is_typed(Lineup("", (find_strategy("expert"),) * 2))
    assert is_typed(Lineup("", (from_file,) * 2))
    assert not is_typed(Lineup("", (impostor,) * 2))
    assert not is_typed(Lineup("", (Strategy("mine"),) * 2))
    assert is_typed(read_seats({"mia": "novice", "bo": from_file}, Seating.SHUFFLE))
    assert not is_typed(read_seats(["casual", impostor], Seating.FIXED))
    assert not is_typed(read_seats({"casual,mia": "novice", "bo": "casual"}, Seating.FIXED))
    (tmp_path / "mine.toml").write_text("")
    assert not is_typed(Lineup("", (from_file,) * 2))


@pytest.mark.parametrize(
    "members",
    [
        {"play": lambda self, hand: hand[0]},
        {"name_colour": lambda self: "red"},
        {"play": ["prefer black"]},
        {"play": lambda self, hand: hand[0], "__init__": lambda self, name: None},
    ],
)
def test_decisions_written_in_python_are_refused(members):
    with pytest.raises(InputError, match="would be ignored"):
        find_strategy(type("Mine", (Strategy,), members)("mine"))


def test_a_subclass_may_pass_its_lines_on():
    class Mine(Strategy):
        play = ("prefer black",)

    assert find_strategy(Mine("mine", play=Mine.play)) == Strategy("mine", play=["prefer black"])


VOCABULARY = ["prefer", "avoid", "hold", "if", "and", "not", "0", "3", "99999999999", "-1", *SIGNS, *FACTS]
WORDY = st.lists(st.sampled_from(VOCABULARY + [word for words in WORDS.values() for word in words])).map(" ".join)
CONDITIONS = st.lists(st.sampled_from(VOCABULARY), max_size=7).map(lambda words: f"avoid any if {' '.join(words)}")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text() | WORDY | CONDITIONS, st.sampled_from(Decision))
def test_any_line_is_understood_or_refused(text, decision):
    try:
        line = parse_line(text, decision)
    except InputError as error:
        message = str(error)
    else:
        message = str(line)
        assert line.word in WORDS[OPTIONS[decision]] or (OPTIONS[decision] == Options.CARDS and ID.fullmatch(line.word))
        assert parse_line(message, decision) == line
    assert message.isprintable()


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.integers(0, len(SCRIPT)), st.integers(0, 12), st.text(max_size=8) | st.sampled_from(['"', "[", "= 1", "\n"]))
def test_any_file_is_a_script_or_a_clear_error(tmp_path_factory, place, cut, text):
    folder = tmp_path_factory.getbasetemp()
    try:
        outcome = keys_of(folder, SCRIPT[:place] + text + SCRIPT[place + cut :])
    except InputError as error:
        outcome = str(error)
    assert "play" in outcome if isinstance(outcome, dict) else "mine.toml" in outcome and outcome.isprintable()


def test_seats_take_names_files_and_strategies(tmp_path):
    (tmp_path / "a=b.toml").write_text("")
    lineup = read_seats([" 小明 = Novice", str(tmp_path / "a=b.toml"), ("zoe", Strategy("mine"))], Seating.SHUFFLE)
    assert lineup.names == ("小明", "2", "zoe")
    assert lineup.label == f"小明=novice,{tmp_path / 'a=b.toml'},zoe=mine shuffled"


@pytest.mark.parametrize(
    ("seats", "cause"),
    [("casual", "the seats list 1"), ("a=casual,a=random", "both known as `a`"), ("casual,exprt", "`expert`?")],
)
def test_bad_seats_are_refused(seats, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_seats(seats, Seating.FIXED)
