perf_tests += {}
