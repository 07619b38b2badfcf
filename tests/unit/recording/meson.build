executable('synthesize', 'synthesize.c', dependencies: libgct)
