lib_sources += files('capture.c', 'config.c', 'i915.c', 'stream.c', 'xe.c')
