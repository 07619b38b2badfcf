lib_include = include_directories('.')
lib_sources = []
lib_deps = [glib, libdrm, libm]

subdir('base')
subdir('device')
subdir('report')
subdir('batch')
subdir('metrics')
subdir('stream')
subdir('invariants')
subdir('recording')
subdir('workload')
subdir('amd')
subdir('harness')
subdir('fixture')

libgct = declare_dependency(
  link_with: static_library('gct', lib_sources,
    include_directories: lib_include,
    dependencies: lib_deps),
  include_directories: lib_include,
  dependencies: lib_deps)
