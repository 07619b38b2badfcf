emu_include = include_directories('.')
emu_sources = []
emu_deps = [glib, libm]

subdir('vm')
subdir('intel')
subdir('amd')

libemu = declare_dependency(
  link_with: static_library('emu', emu_sources,
    include_directories: emu_include,
    dependencies: emu_deps),
  include_directories: emu_include,
  dependencies: emu_deps)
