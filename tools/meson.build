tool_sources = files('gct.c')
tool_deps = []

subdir('info')
subdir('run')
subdir('metrics')
subdir('recording')
subdir('amd')
