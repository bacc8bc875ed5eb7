// Formats the recipes and settings as tables, for `rundiff settings` and the manual.
#pragma once

#include <string>

namespace rundiff {

std::string formatSettingsReference(bool asMarkdown);

} // namespace rundiff
