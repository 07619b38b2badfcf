lib_sources += files(
  'digits.c',
  'evaluator.c',
  'head.c',
  'kernels_avx2.c',
  'kernels_portable.c',
  'lookahead.c',
  'pipeline.c',
  'reader.c',
  'recorder.c',
  'sums.c',
  'table.c',
  'timeline.c',
  'writer.c')
