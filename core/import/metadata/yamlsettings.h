// Flattens YAML and JSON files to settings.
#pragma once

#include "core/base/value.h"

#include <filesystem>

namespace rundiff {

/// Joins nested keys with dots, and stores a list of scalars as one string such as "[0.9, 0.999]". Throws Error.
Properties readYamlSettings(const std::filesystem::path& file);
/// Like readYamlSettings(), for `text` already read from `file`. Also accepts JSON.
Properties parseYamlSettings(std::string text, const std::filesystem::path& file);

/// Flattens `json` into `settings` under `key`. Invalid JSON is stored as a string.
void addJsonSettings(Properties& settings, const std::string& key, const std::string& json);

/// Parses a value as Python prints it: 3, 0.1, True, None, 'text' or text.
Value parsePythonValue(std::string_view text);

} // namespace rundiff
