tool_sources = files('gct.c')

subdir('info')
subdir('run')
subdir('metrics')
subdir('recording')
subdir('amd')
