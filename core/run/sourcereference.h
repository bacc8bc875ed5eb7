// Parses the text of a TensorRole::Code record.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rundiff {

struct SourceReference {
    std::string path;
    /// The number of the text's first line in its file.
    int line = 1;
    /// A key of RunInfo::sourceTexts. Alphanumeric, so it is safe as a file name.
    std::string digest;
};

/// Returns nullopt unless `text` is "PATH:LINE DIGEST".
std::optional<SourceReference> parseSourceReference(std::string_view text);

} // namespace rundiff
