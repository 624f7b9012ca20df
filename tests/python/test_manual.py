"""The examples in docs/python.md."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_run_and_print_what_the_page_shows(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("GANTRY_TUNING_DIR", str(tmp_path))
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / "docs/python.md").read_text(), re.MULTILINE | re.DOTALL)
    exec("".join(text for language, text in blocks if language == "python"), {})
    assert capsys.readouterr().out == "".join(text for language, text in blocks if not language) != ""
