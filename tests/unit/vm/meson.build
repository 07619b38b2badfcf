unit_tests += {
  'vm_host': [files('host.c'), libemu],
  'vm_transport': [files('transport.c', 'toy.c'), libemu],
}

# For the guest tests: gct-vm with a toy in place of the GPUs, and a program that drives the toy.
executable('toy-vm', vm_main, 'toy.c', 'toy_families.c', dependencies: libemu)
executable('toy-user', 'toy_user.c', include_directories: emu_include, dependencies: glib)
