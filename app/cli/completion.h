// Shell completion, derived from the parser and the tables, for the scripts in packaging/completions.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace rundiff::cli {

/// `arguments` follow the program name and end at the cursor. The first output line is the shell's own action:
/// "files", "folders", "command" or "nothing". Each further line is a candidate, a tab and a description.
std::string listCompletions(const CLI::App& app, std::vector<std::string> arguments);

} // namespace rundiff::cli
