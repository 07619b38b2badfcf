tool_sources += files('info.c')
