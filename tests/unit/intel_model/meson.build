foreach part : ['streamer', 'submission', 'reports', 'faults']
  unit_tests += {'intel_model_' + part: [files(part + '.c', 'rig.c'), libemu]}
endforeach
