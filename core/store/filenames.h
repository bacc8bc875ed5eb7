// Encodes a run's name and id in a file name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

namespace rundiff::filenames {

constexpr std::string_view extension = ".h5";
constexpr std::size_t idLength = 16;

struct FileNameParts {
    std::string name;
    /// Empty if the file name has no id, as after a manual rename.
    std::string id;
};

bool isId(std::string_view text);

/// NAME.ID.h5, with slashes and other reserved bytes percent-encoded.
std::string joinParts(const FileNameParts& parts);

/// Returns nullopt for hidden files and for extensions other than .h5.
std::optional<FileNameParts> parseFileName(std::string_view fileName);

/// Whether the encoded `name` fits in a file name, including a numeric suffix.
bool fitsInFileName(std::string_view name);

/// Keeps the longest suffix of `name` that fits, since the end of a path is its most specific part.
std::string truncateName(std::string_view name);

using NameSet = std::unordered_set<std::string>;

/// Returns the first of NAME, NAME-2, NAME-3... that is not in `usedNames`, and inserts it.
std::string reserveUniqueName(const std::string& name, NameSet& usedNames);

/// Orders "run2" before "run10".
bool isNaturallyLess(const std::string& a, const std::string& b);

} // namespace rundiff::filenames
