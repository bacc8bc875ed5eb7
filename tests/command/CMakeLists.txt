rundiff_test(commandline rundiff::command)
