emu_sources += files(
  'board.c',
  'device.c',
  'gpus.c',
  'interrupts.c',
  'memory.c',
  'perfmon.c',
  'pipeline.c',
  'pm4.c',
  'queue.c',
  'sdma.c',
)
