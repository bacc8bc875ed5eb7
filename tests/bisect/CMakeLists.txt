rundiff_test(bisectcandidates rundiff::bisect)
rundiff_test(subsetsearch rundiff::bisect)
