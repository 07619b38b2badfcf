perf_tests += {
  'amd_blocks': files('blocks.c'),
  'amd_control': files('control.c'),
  'amd_dispatch': files('dispatch.c'),
}
