rig = files('rig.c', 'rig_guc.c')

foreach part : ['streamer', 'submission', 'reports', 'guc', 'xe_reports', 'memory', 'controls',
                'usage']
  unit_tests += {'intel_model_' + part: [files(part + '.c') + rig, libemu]}
endforeach
foreach part : ['faults', 'render', 'shaders', 'texture', 'stalls']
  unit_tests += {'intel_model_' + part: [files(part + '.c', 'scene.c') + rig, [libemu, libgct]]}
endforeach

shared_module('igt_quiet', 'igt_quiet.c', name_prefix: '', override_options: ['b_sanitize=none'])
