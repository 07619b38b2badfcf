perf_tests += {'snapshots': files('extent.c', 'loop.c', 'order.c', 'placement.c', 'rig.c')}
