rundiff_test(strings)
