rundiff_test(maskedlog rundiff::supervision)
