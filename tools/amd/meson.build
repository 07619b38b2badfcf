tool_sources += files('amd.c')
