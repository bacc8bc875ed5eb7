// Generates rundiff(1) from the parser and the tables. The build runs `rundiff --manual-page`.
#pragma once

#include <string>

namespace CLI {
class App;
}

namespace rundiff::cli {

/// In roff, with the man macros.
std::string formatManualPage(const CLI::App& app);

/// Only the subcommands, for docs/commands.md.
std::string formatMarkdownPage(const CLI::App& app);

} // namespace rundiff::cli
