lib_sources += files('checker.c', 'counters.c', 'period.c')
