// Reads JSON Lines logs with one object per line, in wide or long format.
#pragma once

#include "core/import/formats/table/rowtable.h"

namespace rundiff {

/// `Format::read` for a framework-specific `dialect`.
ParsedLog readJsonLines(const std::filesystem::path& file, const ReadContext& context, const TableDialect& dialect);

} // namespace rundiff
