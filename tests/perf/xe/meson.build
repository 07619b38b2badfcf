# What only xe has. Properties that it shares with i915 are in the binary "perf".
perf_tests += {
  'xe_oa': files(
    '../stream/sampling.c',
    '../stream/triggered.c',
    'rig.c',
    'open.c',
    'configs.c',
    'queues.c',
    'buffer.c',
    'mapping.c',
    'pec.c',
    'syncs.c',
    'triggers.c',
    'reset.c', # Last, because some kernels keep the GPU awake from a GT reset on.
  ),
}
