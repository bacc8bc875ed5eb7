// Fuzz targets for Rundiff's own parsers.
#pragma once

#include <string_view>

namespace rundiff::test {

/// `target` is the name of a directory in tests/fuzz/inputs. An Error or a warning is a valid result for any input; any
/// other failure throws or is detected by the sanitizers.
void runFuzzTarget(std::string_view target, std::string_view bytes);

} // namespace rundiff::test
