rundiff_test(chartlayout rundiff::plot)
rundiff_test(curves rundiff::plot)
rundiff_test(heatmap rundiff::plot)
