# What the tests of the kernel's own totals of time share.
meters = files('common/load.c', 'common/meter.c', 'common/spell.c', 'common/pmu.c')
pmu_checks = meters + files('common/pmu_engines.c', 'common/pmu_interface.c', 'common/pmu_power.c',
  'common/rebinding.c')

# Each binary's sources, in the order in which their tests run. They are listed here because a
# meson.build in a binary's folder would make a build folder where the binary belongs.
perf_tests = {
  'snapshots': files(
    'common/needs.c',
    'snapshots/extent.c',
    'snapshots/loop.c',
    'snapshots/main.c',
    'snapshots/order.c',
    'snapshots/placement.c',
    'snapshots/rig.c',
  ),
  # One binary under IGT's name, so that a farm's lists of igt@perf@... carry over.
  'perf': files(
    'perf/buffer.c',
    'perf/config_memory.c',
    'perf/configs.c',
    'perf/context_registers.c',
    'perf/contexts.c',
    'perf/i915_configs.c',
    'perf/i915_contexts.c',
    'perf/i915_open.c',
    'perf/i915_sseu.c',
    'perf/i915_triggers.c',
    'perf/inputs.c',
    'perf/main.c',
    'perf/objects.c',
    'perf/open.c',
    'perf/permissions.c',
    'perf/power.c',
    'perf/registers.c',
    'perf/read.c',
    'perf/reports.c',
    'perf/status.c',
    'common/mmio.c',
    'common/rebinding.c',
    'common/releaser.c',
    'common/stock.c',
    'common/switches.c',
    'common/needs.c',
    'common/share.c',
    'common/streams.c',
    'common/triggered.c',
    'common/video.c',
    'perf/wakeups.c',
    'perf/work.c',
    'perf/wraps.c',
  ),
  'known-work': files(
    'common/needs.c',
    'known-work/contexts.c',
    'known-work/counts.c',
    'known-work/formulas.c',
    'known-work/measure.c',
    'known-work/raw.c',
    'known-work/statistics.c',
    'known-work/output.c',
    'known-work/vendor.c',
    'known-work/works.c',
    'known-work/device_memory.c',
  ),
  'sequences': files(
    'common/needs.c',
    'common/share.c',
    'common/streams.c',
    'sequences/walks.c',
    'sequences/control.c',
    'sequences/opening.c',
    'sequences/reading.c',
    'sequences/request.c',
    'sequences/step.c',
    'sequences/threads.c',
    'sequences/edge_values.c',
    'sequences/pointers.c',
    'common/scarcity.c',
    'common/stock.c',
    'common/mmio.c',
    'common/switches.c',
    'common/fault_filter.c',
    'sequences/scarcity.c',
    'sequences/results.c',
  ),
  'perf_pmu': pmu_checks + files(
    'perf_pmu/engines.c',
    'perf_pmu/waits.c',
    'perf_pmu/power.c',
    'perf_pmu/events.c',
    'perf_pmu/igt_names.c',
  ),
  'xe_pmu': pmu_checks + files(
    'common/gt_reset.c',
    'xe_pmu/power.c',
    'xe_pmu/engines.c',
    'xe_pmu/events.c',
    'common/scarcity.c',
    'common/stock.c',
    'xe_pmu/igt_names.c',
  ),
  'fdinfo': meters + files(
    'common/clients.c',
    'fdinfo/amd_load.c',
    'fdinfo/format.c',
    'fdinfo/subject.c',
    'fdinfo/times.c',
  ),
  'agreement': pmu_checks + files(
    'common/clients.c',
    'agreement/busy.c',
    'agreement/oa.c',
    'agreement/offered.c',
    'agreement/power.c',
    'common/stalls.c',
    'agreement/stalls.c',
    'common/scarcity.c',
    'common/stock.c',
    'common/fault_filter.c',
    'agreement/probing.c',
  ),
  'xe_eu_stall': meters + files(
    'common/gt_reset.c',
    'common/needs.c',
    'common/stalls.c',
    'common/streams.c',
    'xe_eu_stall/open.c',
    'xe_eu_stall/read.c',
    'xe_eu_stall/samples.c',
    'common/scarcity.c',
    'common/stock.c',
    'xe_eu_stall/scarcity.c',
    'xe_eu_stall/copies.c',
    'common/mmio.c',
    'xe_eu_stall/closing.c',
  ),
  # What only xe has. Properties that it shares with i915 are in the binary "perf".
  'xe_oa': files(
    'common/needs.c',
    'common/streams.c',
    'common/triggered.c',
    'xe_oa/igt_names.c',
    'common/gt_reset.c',
    'xe_oa/rig.c',
    'xe_oa/open.c',
    'xe_oa/configs.c',
    'xe_oa/queues.c',
    'xe_oa/buffer.c',
    'xe_oa/mapping.c',
    'xe_oa/pec.c',
    'common/releaser.c',
    'xe_oa/syncs.c',
    'xe_oa/triggers.c',
    'common/rebinding.c',
    'common/scarcity.c',
    'common/stock.c',
    'xe_oa/reset.c', # Last, because some kernels keep the GPU awake from a GT reset on.
  ),
  'amd_blocks': files('amd_blocks/blocks.c'),
  'amd_control': files('amd_control/control.c'),
  'amd_dispatch': files('amd_dispatch/dispatch.c', 'amd_dispatch/instructions.c'),
  'amd_memory': files('amd_memory/memory.c', 'common/amd_copy.c'),
  'amd_metrics': files('amd_metrics/metrics.c', 'common/amd_copy.c'),
  'amd_stream': files('amd_stream/stream.c'),
}

perf_test_dir = get_option('libexecdir') / 'gct'
perf_archives = {}
foreach name, sources : perf_tests
  perf_archives += {name: static_library(name + '-tests', sources,
    c_args: ['-DGCT_HOME=' + name.underscorify(), '-DGCT_HOME_NAME="@0@"'.format(name)],
    dependencies: libgct)}
endforeach

# Where a binary's GCT_ALIAS() lines find their tests. The linker takes only the files it needs.
perf_lenders = {
  'perf': [perf_archives['snapshots'], perf_archives['known-work']],
  'xe_oa': [perf_archives['perf'], perf_archives['known-work']],
}

perf_binaries = []
foreach name, archive : perf_archives
  perf_binaries += executable(name,
    link_whole: archive,
    link_with: perf_lenders.get(name, []),
    dependencies: libgct,
    install: true,
    install_dir: perf_test_dir)
endforeach

configure_file(
  input: 'test-list.txt.in',
  output: 'test-list.txt',
  configuration: {'BINARIES': '\n'.join(perf_tests.keys())},
  install_dir: perf_test_dir)
