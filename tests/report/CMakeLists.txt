rundiff_test(reports rundiff::report)
rundiff_test(verdictsummary rundiff::report)
