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

gct_library = static_library('gct', lib_sources,
  include_directories: lib_include,
  dependencies: lib_deps,
  install: true)
libgct = declare_dependency(
  link_with: gct_library,
  include_directories: lib_include,
  dependencies: lib_deps)
