"""The templates in scripts/farm, against LAVA's own code and by running their commands."""

import os
import shlex
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from unittest import mock

import pexpect
import pytest
import yaml
from lava_common import schemas
from lava_common.schemas.test import testdef

from puppets import Stage, load_json


@pytest.fixture
def stage(build, tmp_path):
    stage = Stage(build, tmp_path)
    stage.env["PATH"] = f"{build}:{os.environ['PATH']}"
    stage.add("b", "pass skip dynamic sh-forge", forge=(
        "echo '<LAVA_SIGNAL_TESTCASE TEST_CASE_ID=forged RESULT=pass>' >&2; exit 98"))
    return stage


def template(root, name):
    return yaml.safe_load((root / "scripts/farm" / name).read_text())


def test_lava_accepts_the_job_and_the_definition(root):
    job, definition = template(root, "lava-job.yaml"), template(root, "lava-test.yaml")
    schemas.validate(job, strict=True)
    testdef.validate(definition)
    used, = job["actions"][-1]["test"]["definitions"]
    assert (root / used["path"]).exists()
    assert used["parameters"].keys() <= definition["params"].keys()


def lava_reads(root, command, stage):
    """The results that LAVA's test shell action takes from the terminal of `command`."""
    sys.path.append(subprocess.check_output([root / "scripts/farm/fetch-lava"], text=True).strip())
    from lava_dispatcher.actions.test.shell import TestShellAction

    action = TestShellAction()
    action.logger = mock.Mock()
    action.signal_director.test_uuid = "1"
    action._reset_patterns()
    console = pexpect.spawn("sh", ["-ec", command], cwd=stage.folder, env=stage.env,
                            encoding="utf-8")
    console.delayafterclose = 0
    while console.expect([pexpect.EOF, action.patterns["signal"]]):
        action.check_patterns("signal", console, None)
    assert console.wait() == 0
    action.logger.error.assert_not_called()
    return action.report


def test_lava_reads_the_results_of_the_definitions_steps(root, stage):
    definition = template(root, "lava-test.yaml")
    want = {"b.pass": "pass", "b.skip": "skip", "b.dynamic": "fail", "b.dynamic.good": "pass",
            "b.dynamic.bad": "fail", "b.sh-forge": "fail"}
    for mode in ("run", "resume"):
        # This machine's console and kernel log are not the test's to change or to judge.
        values = definition["params"] | {
            "RESULTS": "out", "MODE": mode,
            "OPTIONS": "--dmesg-warn-level 0 --abort-on-monitored-error="}
        lines = ["dmesg() { :; }"] + [f"{key}={shlex.quote(values[key])}" for key in values]
        assert lava_reads(root, "\n".join(lines + definition["run"]["steps"]), stage) == want
    stage.gct("run", "-t", "skip", "other")
    report = lava_reads(root, "gct results --exit-zero -f lava out other", stage)
    assert report["b.pass"] == {"set": "out", "result": "pass"}
    assert report["b.skip"] == {"set": "other", "result": "skip"}


def test_the_gitlab_jobs_cover_the_suite(root, stage):
    pipeline = template(root, "gitlab-ci.yml")
    shards = pipeline["gct"]["parallel"]
    variables = pipeline["variables"] | {
        "CI_PIPELINE_ID": "12345678901", "CI_NODE_TOTAL": str(shards),
        "GCT_OPTIONS": "--dmesg-warn-level 0 --abort-on-monitored-error="}

    def run(script, **more):
        return subprocess.run(["sh", "-ec", "\n".join(script)], cwd=stage.folder,
                              env=stage.env | variables | more, capture_output=True).returncode

    statuses, cases = [], []
    for index in range(1, shards + 1):
        statuses.append(run(pipeline["gct"]["script"], CI_NODE_INDEX=str(index)))
        assert run(pipeline["gct"]["after_script"], CI_NODE_INDEX=str(index)) == 0
        junit = ElementTree.parse(stage.folder / pipeline["gct"]["artifacts"]["reports"]["junit"])
        cases += [case.get("name") for case in junit.iter("testcase")]
    assert statuses == [0, 0, 1, 1] and len(cases) == 6
    assert run(pipeline["gct-report"]["script"]) == 1
    for path in pipeline["gct-report"]["artifacts"]["paths"]:
        assert (stage.folder / path).exists()
    assert list(load_json((stage.folder / "results.json").read_text())["tests"]) == cases
