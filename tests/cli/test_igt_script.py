"""The script with which a guest runs IGT's programs for scripts/coverage."""

import subprocess

from lib import igt

PROGRAM = """\
case $1:$2 in
--list-subtests:) printf '%s\\n' good bad rc6-suspend absent other ;;
*:bad) printf 'no newline'; exit 98 ;;
*:absent) exit 77 ;;
esac
"""


def test_each_chosen_subtest_has_its_status_and_is_followed_up(tmp_path, monkeypatch):
    monkeypatch.setattr(igt, "command", lambda *_, **__: ["sh", "-c", PROGRAM, "perf"])
    script = igt.script_for_all(tmp_path, "perf", "^(?!other)", 'echo "$name" >>followed')
    log = subprocess.check_output(["sh", "-c", script], cwd=tmp_path, text=True)
    assert igt.statuses(log) == {"perf@good": 0, "perf@bad": 98, "perf@absent": igt.SKIPPED}
    assert (tmp_path / "followed").read_text().split() == ["good", "bad", "absent"]
