// Reads a YAML recipe file: a built-in model, its layer sizes, a data directory and settings.
#pragma once

#include "core/base/value.h"

#include <filesystem>

namespace rundiff {

struct RecipeFile {
    std::string model;
    Properties settings;
};

/// A relative `data` path is resolved against the directory of `file`. Throws Error, naming the file.
RecipeFile readRecipeFile(const std::filesystem::path& file);

} // namespace rundiff
