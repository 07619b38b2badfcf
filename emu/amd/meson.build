emu_sources += files('gpus.c')
