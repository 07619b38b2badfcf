# Each folder adds its binaries: name -> sources.
perf_tests = {}

subdir('snapshot')
subdir('stream')
subdir('workload')
subdir('xe')
subdir('amd')

perf_test_dir = get_option('libexecdir') / 'gct'
perf_binaries = []
foreach name, sources : perf_tests
  perf_binaries += executable(name, sources,
    dependencies: libgct,
    install: true,
    install_dir: perf_test_dir)
endforeach

configure_file(
  input: 'test-list.txt.in',
  output: 'test-list.txt',
  configuration: {'BINARIES': '\n'.join(perf_tests.keys())},
  install_dir: perf_test_dir)
