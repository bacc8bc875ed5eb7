// Plain text that is safe to print on a terminal.
#pragma once

#include <string>
#include <vector>

namespace rundiff {

/// Escapes control characters as \xNN, since names come from untrusted files.
std::string toPrintable(std::string_view text);

using TableRows = std::vector<std::vector<std::string>>;

/// The first row is the header. The cells are Markdown already.
std::string formatMarkdownTable(const TableRows& rows);

/// One line per row, prefixed with `indent`, with aligned columns.
std::string formatTextTable(const TableRows& rows, std::string_view indent = {});

/// One block character for each of the non-negative `values`, scaled to the largest.
std::string formatTextBars(const std::vector<double>& values);

} // namespace rundiff
