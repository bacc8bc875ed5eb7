rundiff_test(commandplan rundiff::plan)
rundiff_test(jobspec rundiff::plan)
