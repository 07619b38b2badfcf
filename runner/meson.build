librunner = declare_dependency()
