perf_tests += {
  'known-work': files(
    'contexts.c',
    'counts.c',
    'formulas.c',
    'measure.c',
    'raw.c',
    'statistics.c',
    'output.c',
  ),
}
