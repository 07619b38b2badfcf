unit_tests += {
  'recording_fast_paths': [files('fast_paths.c'), libgct],
  'recording_threads': [files('threads.c'), libgct],
}

executable('synthesize', 'synthesize.c', dependencies: libgct)

# scripts/fuzz-recording runs it. Other builds only keep it compiling.
fuzz_source = files('../../fuzz/recording.c')
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzz', fuzz_source, dependencies: libgct, link_args: '-fsanitize=fuzzer')
else
  static_library('fuzz', fuzz_source, dependencies: libgct)
endif
