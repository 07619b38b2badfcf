"""What `meson install` gives. scripts/check-install also runs it, with the source gone."""

import os
import re
import subprocess

import pytest


def output(*command, **keywords):
    return subprocess.check_output(command, text=True, **keywords)


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    stage = tmp_path_factory.mktemp("stage")
    output("meson", "install", "-C", build, "--no-rebuild", "--destdir", stage)
    return next(stage.rglob("bin/gct")).parent.parent


def test_runner_finds_the_installed_tests(prefix, build):
    assert output(prefix / "bin/gct", "list") == output(build / "gct", "list")


def test_each_command_has_a_man_page(prefix):
    commands = re.findall(r"^  (\w+) ", output(prefix / "bin/gct", "--help"), re.MULTILINE)
    pages = {page.stem for page in (prefix / "share/man/man1").iterdir()}
    assert pages == {"gct", "gct-vm"} | {f"gct-{command}" for command in commands}
    assert "multiple\\-mode" in (prefix / "share/man/man1/gct-run.1").read_text()


def test_the_manuals_example_builds_with_pkg_config(prefix, root, tmp_path):
    manual = (root / "docs/writing-tests.md").read_text()
    (tmp_path / "example.c").write_text(re.search("```c\n(.*?)```", manual, re.DOTALL).group(1))
    staged = next(prefix.rglob("gct.pc")).read_text()
    (tmp_path / "gct.pc").write_text(f"prefix={prefix}\n" + staged.partition("\n")[2])
    flags = output("pkg-config", "--cflags", "--libs", tmp_path / "gct.pc")
    output("cc", "-Wall", "-Werror", "example.c", *flags.split(), cwd=tmp_path)
    assert output(tmp_path / "a.out", "--list-subtests") == "snapshot-has-its-id\n"


@pytest.mark.parametrize("line, offered", [
    ("gct re", "record results resume"),
    ("gct run --per", "--per-test-timeout"),
    ("gct metrics l", "list lint"),
    ("gct metrics lint --ig", "--ignore"),
    ("gct amd g", "groups"),
    ("gct-vm --gpu h", "hsw"),
    ("gct-vm --list-g", "--list-gpus"),
    ("gct-vm --gpu hsw -- ls --l", ""),
])
def test_completion(prefix, line, offered):
    script = """
        . "$0/share/bash-completion/completions/$1"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        "_${1/-/_}" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"
        """
    path = {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    assert output("bash", "-c", script, prefix, *line.split(), env=path).strip() == offered
