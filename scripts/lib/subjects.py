"""The files of the drivers whose coverage is measured, and from which mutants are drawn."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    driver: str
    binaries: tuple[str, ...]  # Ours that test it, the likeliest to catch a bug first.
    igt_binary: str


USE_STREAMS = ("snapshots", "known-work", "agreement")
SUBJECTS = {
    "i915_perf.c": Subject("i915", ("sequences", "perf", *USE_STREAMS), "perf"),
    "i915_pmu.c": Subject("i915", ("perf_pmu", "agreement"), "perf_pmu"),
    "xe_oa.c": Subject("xe", ("sequences", "xe_oa", "perf", *USE_STREAMS), "xe_oa"),
    "xe_pmu.c": Subject("xe", ("xe_pmu", "agreement"), "xe_pmu"),
    "xe_eu_stall.c": Subject("xe", ("xe_eu_stall", "agreement"), "xe_eu_stall"),
}
