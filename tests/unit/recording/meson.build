unit_tests += {
  'recording_fast_paths': [files('fast_paths.c'), libgct],
  'recording_threads': [files('threads.c'), libgct],
}

executable('synthesize', 'synthesize.c', dependencies: libgct)
