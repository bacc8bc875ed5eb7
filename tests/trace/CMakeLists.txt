rundiff_test(tracer rundiff::trace rundiff::import rundiff::store)
rundiff_test(autogradwalk rundiff::trace)
