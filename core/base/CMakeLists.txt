rundiff_library(base)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS RUNDIFF_VERSION="${PROJECT_VERSION}")
