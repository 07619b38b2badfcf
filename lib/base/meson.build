lib_sources += files('base.c')
