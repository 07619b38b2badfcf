tool_sources += files('check.c', 'decode.c', 'input.c', 'record.c')
