unit_tests += {
  'runner_inputs': [files('inputs.c'), librunner],
  'runner_results': [files('results.c'), librunner],
}

executable('puppet', 'puppet.c')
executable('kill-at', 'kill_at.c')
