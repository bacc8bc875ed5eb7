rundiff_test(aliases)
rundiff_test(resolution)
