foreach name : ['catalogs', 'formulas', 'sets']
  unit_tests += {'metrics_' + name: [files(name + '.c', 'sample.c'), libgct]}
endforeach

executable('evaluate', 'evaluate.c', dependencies: libgct)
executable('timing', 'timing.c', dependencies: libgct)
