unit_tests += {'stream': [files('stream.c'), libgct]}

executable('i915-formats', 'formats.c', dependencies: libgct)
