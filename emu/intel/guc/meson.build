emu_sources += files(
  'actions.c',
  'firmware.c',
  'frequency.c',
  'guc.c',
  'recovery.c',
  'scheduler.c',
  'transport.c',
)
