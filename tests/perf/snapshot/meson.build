perf_tests += {'snapshot': files('extent.c', 'loop.c', 'order.c', 'placement.c', 'rig.c')}
