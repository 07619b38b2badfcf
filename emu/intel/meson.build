emu_sources += files('gpus.c')
subdir('render')
