runner_include = include_directories('..')
runner_deps = [libgct, libxml2, dependency('yajl', include_type: 'system')]

runner_sources = files(
  'compare.c',
  'create.c',
  'dmesg.c',
  'execute.c',
  'expect.c',
  'folder.c',
  'inventory.c',
  'job.c',
  'journal.c',
  'log.c',
  'logbook.c',
  'machine.c',
  'matrix.c',
  'outcome.c',
  'packets.c',
  'plan.c',
  'process.c',
  'progress.c',
  'protocol.c',
  'report.c',
  'report_html.c',
  'report_json.c',
  'report_junit.c',
  'report_ktap.c',
  'report_lava.c',
  'report_table.c',
  'scan.c',
  'settings.c',
  'store.c',
  'text.c',
  'watch.c')

# In ASCII, a JSON string is also a C string.
foreach name : ['page.css', 'page.js']
  runner_sources += custom_target(
    input: 'page' / name,
    output: name + '.inc',
    command: [find_program('python3'), '-c',
      'import json, sys; print(json.dumps(open(sys.argv[1]).read()))', '@INPUT@'],
    capture: true)
endforeach

librunner = declare_dependency(
  link_with: static_library('runner', runner_sources,
    include_directories: runner_include,
    dependencies: runner_deps),
  include_directories: runner_include,
  compile_args: '-DGCT_INSTALLED_TESTS="@0@"'.format(
    get_option('prefix') / get_option('libexecdir') / 'gct'),
  dependencies: runner_deps)
