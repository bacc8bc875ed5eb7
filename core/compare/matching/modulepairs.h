// The modules that the user pairs with `--map`.
#pragma once

#include "core/run/run.h"

#include <map>
#include <string>

namespace rundiff {

/// From the name of a module or subtree in A to its name in B. The root module has an empty name.
using ModulePairs = std::map<std::string, std::string>;

/// Parses assignments of the form A=B. Throws Error for another form, or if a name is repeated on one side.
ModulePairs parseModulePairs(const std::vector<std::string>& assignments);

/// Throws Error unless the traces of `a` and `b` have all names in `modulePairs`.
void requireModulesExist(const Run& a, const Run& b, const ModulePairs& modulePairs);

} // namespace rundiff
