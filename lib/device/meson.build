lib_sources += files(
  'bo.c',
  'device.c',
  'discover.c',
  'facts.c',
  'filter.c',
  'generations.c',
  'i915.c',
  'mmio.c',
  'module.c',
  'offline.c',
  'platform.c',
  'undo.c',
  'xe.c',
  'xe_fence.c',
  'xe_query.c',
)
lib_deps += [
  dependency('libkmod', include_type: 'system'),
  dependency('pciaccess', include_type: 'system'),
]
