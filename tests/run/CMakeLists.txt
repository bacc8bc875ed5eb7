rundiff_test(values)
rundiff_test(secrets)
rundiff_test(untraced)
