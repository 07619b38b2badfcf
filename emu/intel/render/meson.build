emu_sources += files('render.c')
