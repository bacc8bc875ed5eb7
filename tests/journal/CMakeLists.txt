rundiff_test(journal rundiff::journal)
rundiff_test(processmerge rundiff::journal)
rundiff_test(shardmerge rundiff::journal rundiff::fingerprint)
