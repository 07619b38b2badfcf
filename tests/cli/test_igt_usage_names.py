"""Each of IGT 2.5's subtests of the PMUs, fdinfo and EU stalls has a test here, or a reason."""

import fnmatch
import re
import subprocess
from pathlib import Path

IGT = {
    "perf_pmu": """all-busy-check-all all-busy-idle-check-all busy busy-accuracy-2 busy-accuracy-50
    busy-accuracy-98 busy-check-all busy-double-start busy-hang busy-idle busy-idle-check-all
    busy-idle-no-semaphores busy-no-semaphores busy-start enable-race event-wait faulting-read
    frequency gt-awake idle idle-no-semaphores init-busy init-sema init-wait interrupts
    interrupts-sync invalid-init invalid-open module-unload most-busy-check-all
    most-busy-idle-check-all multi-client pmu-read rc6 rc6-all-gts rc6-suspend render-node-busy
    render-node-busy-idle semaphore-busy semaphore-wait semaphore-wait-idle""",
    "xe_pmu": """all-fn-engine-activity-load engine-activity-accuracy-2 engine-activity-accuracy-50
    engine-activity-accuracy-90 engine-activity-after-load-start engine-activity-all-load
    engine-activity-all-load-idle engine-activity-gt-reset engine-activity-gt-reset-idle
    engine-activity-idle engine-activity-load engine-activity-load-idle engine-activity-most-load
    engine-activity-most-load-idle engine-activity-multi-client engine-activity-render-node-idle
    engine-activity-render-node-load engine-activity-render-node-load-idle
    engine-activity-single-load engine-activity-single-load-idle engine-activity-suspend
    fn-engine-activity-load fn-engine-activity-sched-if-idle gt-c6-idle gt-frequency""",
    "xe_eu_stall": """blocking-re-enable blocking-read invalid-event-report-count invalid-gt-id
    invalid-sampling-rate non-blocking-re-enable non-blocking-read unprivileged-access""",
    "i915_drm_fdinfo": """all-busy-check-all all-busy-idle-check-all basics busy busy-check-all
    busy-hang busy-idle busy-idle-check-all context-close-stress idle isolation memory-info-active
    memory-info-idle memory-info-purgeable memory-info-resident memory-info-shared
    most-busy-check-all most-busy-idle-check-all virtual-busy virtual-busy-all virtual-busy-hang
    virtual-busy-hang-all virtual-busy-idle virtual-busy-idle-all virtual-idle""",
    "xe_drm_fdinfo": """basic-mem basic-utilization mem-active mem-shared mem-total-resident
    parallel-utilization-single-full-load parallel-utilization-single-full-load-isolation
    parallel-utilization-single-idle utilization-all-full-load utilization-others-full-load
    utilization-others-idle utilization-single-full-load utilization-single-full-load-destroy-queue
    utilization-single-full-load-isolation utilization-single-full-load-while-active
    utilization-single-idle virtual-utilization-single-full-load
    virtual-utilization-single-full-load-isolation virtual-utilization-single-idle""",
}
KEYS = {f"{binary}@{name}" for binary, names in IGT.items() for name in names.split()}
MANUAL = Path(__file__).parents[2] / "docs/usage-tests.md"


def keys_in(cell):
    """A name without a binary has that of the name before it."""
    binary = None
    for named, name in re.findall(r"`(?:(\w+)@)?([\w*-]+)`", cell):
        binary = named or binary
        yield f"{binary}@{name}"


def column(number):
    section = MANUAL.read_text().partition("## IGT's subtests")[2].partition("\n#")[0]
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", section, re.MULTILINE)
    return [key for row in rows for key in keys_in(row[number])]


def ours(build):
    return {f"{binary}@{name}" for binary in ("perf_pmu", "xe_pmu", "xe_eu_stall", "fdinfo")
            for name in subprocess.check_output(
                [build / "tests/perf" / binary, "--list-subtests"], text=True).split()}


def test_each_has_a_test_of_its_name_or_a_row(build):
    mapped = {key for pattern in column(0) for key in fnmatch.filter(KEYS, pattern)}
    assert KEYS - ours(build) - mapped == set()


def test_the_rows_name_only_tests_that_exist(build):
    for patterns, keys in (column(0), KEYS), (column(1), ours(build)):
        assert [pattern for pattern in patterns if not fnmatch.filter(keys, pattern)] == []
