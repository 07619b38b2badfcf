subdir('intel')
subdir('amd')
