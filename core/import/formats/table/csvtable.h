// Reads delimited metric tables: Lightning, Keras, Ultralytics, W&B exports, Rundiff exports and custom files.
#pragma once

#include "core/import/formats/table/rowtable.h"

namespace rundiff {

/// `Format::read` for a framework-specific `dialect`. If a line starts with `firstColumn` and a comma, it is the
/// header.
ParsedLog readCsv(const std::filesystem::path& file, const ReadContext& context, const TableDialect& dialect,
                  std::string_view firstColumn = {});

} // namespace rundiff
