# One binary under IGT's name, so that a farm's lists of igt@perf@... carry over.
perf_tests += {
  'perf': files(
    'buffer.c',
    'configs.c',
    'contexts.c',
    'i915_configs.c',
    'i915_contexts.c',
    'i915_open.c',
    'i915_sseu.c',
    'i915_triggers.c',
    'inputs.c',
    'open.c',
    'permissions.c',
    'power.c',
    'read.c',
    'reports.c',
    'sampling.c',
    'triggered.c',
    'wakeups.c',
    'work.c',
    'wraps.c',
  ),
}
