vm_main = files('main.c')
emu_sources += files()
