#include "core/plan/protectioncheck.h"

#include "core/base/error.h"
#include "core/plan/commandplan.h"
#include "core/supervision/unprotectedprograms.h"

#include <QFile>

#include <algorithm>
#include <iterator>
#include <vector>

namespace rundiff {

Message describeUnprotectedProgram(const std::string& name)
{
    return defineMessage(
               "job.unprotected_program",
               "%1 was not started: existing files cannot be protected from a container, a remote or root shell, or a statically linked program. Pass --overwrite to allow it.")
        .arg(name);
}

void requireProtectable(const CommandSpec& command)
{
    std::vector<const char*> argv;
    std::ranges::transform(command.arguments, std::back_inserter(argv), &std::string::c_str);
    argv.push_back(nullptr);
    // The second index is the program behind a wrapper such as srun, whose daemon executes it.
    for (const std::size_t index :
         {std::size_t{0}, hasScript(command.arguments) ? findFirstScriptArgument(command.arguments) - 1 : 0}) {
        const std::string path = findProgram(command.arguments[index], command).value_or("");
        QFile file(QString::fromStdString(path));
        const int descriptor = !path.empty() && file.open(QIODevice::ReadOnly) ? file.handle() : -1;
        if (const char* program = preload::findUnprotectedProgram(path.c_str(), descriptor, &argv[index])) {
            throw Error(describeUnprotectedProgram(preload::findFileName(program)));
        }
    }
}

} // namespace rundiff
