foreach part : ['streamer', 'submission', 'reports', 'faults', 'guc', 'xe_reports']
  unit_tests += {'intel_model_' + part: [files(part + '.c', 'rig.c', 'rig_guc.c'), libemu]}
endforeach
