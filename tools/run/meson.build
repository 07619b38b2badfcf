tool_sources += files('options.c', 'results.c', 'run.c')
