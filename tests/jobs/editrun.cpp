// edit-run WORKSPACE NAME ACTION...: performs the GUI's run edits in a process that a test can kill.
#include "core/store/workspace.h"

#include <iostream>

int main(int argc, char** argv)
try {
    const std::vector<std::string> arguments(argv, argv + argc);
    const rundiff::Workspace workspace(arguments.at(1));
    const std::string id = workspace.findByName(arguments.at(2)).value().id;
    for (const std::string& action : std::span(arguments).subspan(3)) {
        if (action == "delete") {
            workspace.removeRun(id);
        } else if (action == "restore") {
            workspace.restoreRun(id);
        } else if (action == "annotate") {
            workspace.annotateRun(id, {.notes = "noted"});
        } else {
            workspace.renameRun(id, action);
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
