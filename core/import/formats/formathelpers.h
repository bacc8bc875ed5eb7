// File name predicates and messages that several formats share.
#pragma once

#include "core/base/message.h"
#include "core/import/io/textfile.h"
#include "core/import/limits.h"

namespace rundiff {

inline bool hasJsonExtension(const std::filesystem::path& file)
{
    return getExtension(file) == ".json";
}

/// The file name without its extension and compression suffix: "loss" for "loss.csv.gz".
inline std::string getUncompressedStem(const std::filesystem::path& file)
{
    return getUncompressedName(file).stem();
}

/// `Format::matchesFile` for a format that only a directory layout assigns.
inline bool matchesNoFile(const std::filesystem::path& /*file*/)
{
    return false;
}

inline Message makeNonNumericValuesWarning(const std::filesystem::path& file, std::string_view metric)
{
    return defineMessage("import.non_numeric_values", "%1: metric \"%2\" has non-numeric values, which were skipped.")
        .arg(file, metric);
}

inline Message makeNoIntegerStepsMessage(const std::filesystem::path& file)
{
    return defineMessage("import.no_integer_steps", "%1 has no row with an integer step.").arg(file);
}

inline Message makeNestingLimitMessage(const std::filesystem::path& file)
{
    return defineMessage("import.nesting_too_deep", "%1 exceeds the nesting limit of %2 levels.")
        .arg(file, limits::maxNestingDepth);
}

} // namespace rundiff
