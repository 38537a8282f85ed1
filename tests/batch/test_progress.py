from unosim.cli.progress import _LogLines


def test_a_log_gets_a_line_soon_and_then_one_a_minute(capsys):
    tell = _LogLines("games", iter(range(200)).__next__)
    for second in range(200):
        tell(5000 + 10 * second, 10_000)
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "5,100 of 10,000 games (51%), about 0:08:10 left"
    assert [line.split()[0] for line in lines] == ["5,100", "5,300", "5,700", "6,300", "6,900"]
