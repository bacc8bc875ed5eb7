#include "core/base/error.h"
#include "core/base/version.h"
#include "core/settings/recipes.h"
#include "core/train/trainrank.h"

#include <getopt.h>

#include <array>
#include <iostream>

using namespace rundiff;

namespace {

constexpr int errorStatus = 2;

void printHelp()
{
    std::cout
        << Message(defineMessage(
                       "worker.usage",
                       "usage: rundiff-worker RECIPE --journal DIR [--rendezvous FILE] [--set NAME=VALUE]...\n\n"
                       "Trains one rank of a recipe. `rundiff train`, torchrun or srun starts one worker per rank.\n\n"
                       "  --journal DIR       output directory of all ranks; `rundiff import DIR` reads it\n"
                       "  --rendezvous FILE   new file for the rendezvous of ranks on one machine\n"
                       "  --set NAME=VALUE    overrides a setting\n\n"
                       "Recipes:\n"))
               .text;
    for (const Recipe& recipe : getRecipeTable()) {
        std::cout << "  " << recipe.name << ": " << recipe.summary.str() << '\n';
    }
    std::cout << Message(defineMessage("worker.settings_heading", "\nSettings:\n")).text;
    for (const Setting& setting : getSettingTable()) {
        std::cout << "  " << setting.name << ": " << setting.help.str() << '\n';
    }
}

/// Empty for --help and --version.
std::optional<train::TrainingRequest> parseArguments(int argumentCount, char** arguments)
{
    constexpr std::array<option, 6> options{{{"journal", required_argument, nullptr, 'j'},
                                             {"rendezvous", required_argument, nullptr, 'r'},
                                             {"set", required_argument, nullptr, 's'},
                                             {"help", no_argument, nullptr, 'h'},
                                             {"version", no_argument, nullptr, 'v'}}};
    train::TrainingRequest request;
    std::vector<std::string> assignments;
    for (int optionCode = 0;
         (optionCode = getopt_long(argumentCount, arguments, ":h", options.data(), nullptr)) != -1;) {
        switch (optionCode) {
        case 'j':
            request.journalDirectory = optarg;
            break;
        case 'r':
            request.rendezvousFile = optarg;
            break;
        case 's':
            assignments.emplace_back(optarg);
            break;
        case 'h':
            printHelp();
            return std::nullopt;
        case 'v':
            std::cout << "rundiff-worker " << getVersion() << '\n';
            return std::nullopt;
        case ':':
            throw Error(
                defineMessage("worker.missing_option_value", "Option %1 requires a value.").arg(arguments[optind - 1]));
        default:
            throw Error(
                defineMessage("worker.unknown_option", "Unknown option %1. See --help.").arg(arguments[optind - 1]));
        }
    }
    if (optind + 1 != argumentCount || request.journalDirectory.empty()) {
        throw Error(
            defineMessage("worker.missing_arguments", "Expected exactly one RECIPE and --journal DIR. See --help."));
    }
    request.recipe = arguments[optind];
    request.settings = parseAssignments(assignments);
    return request;
}

} // namespace

int main(int argumentCount, char** arguments)
{
    int status = 0;
    try {
        if (const auto request = parseArguments(argumentCount, arguments)) {
            train::runTraining(*request);
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        status = errorStatus;
    }
    // All output is written. Skip LibTorch's static destructors, which take as long as hundreds of small steps.
    std::cout.flush();
    std::_Exit(status);
}
