rundiff_test(catalogs rundiff::translations)
get_target_property(lupdate update_translations LUPDATE)
list(JOIN lupdate "\" \"" lupdate)
set_property(TEST translations/catalogs APPEND PROPERTY ENVIRONMENT "RUNDIFF_LUPDATE=\"${lupdate}\"")

rundiff_test(commands)
add_dependencies(test_translations_commands programs)
