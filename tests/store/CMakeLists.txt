rundiff_test(workspace rundiff::store)
rundiff_test(corruption rundiff::store)
