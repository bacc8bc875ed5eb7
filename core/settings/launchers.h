// Recognizes the distributed launchers whose process count a rerun can rewrite.
#pragma once

#include <filesystem>

namespace rundiff {

inline bool isTorchLauncher(const std::filesystem::path& argument)
{
    const std::string name = argument.filename();
    return name == "torchrun" || name == "torch.distributed.run" || name == "torch.distributed.launch";
}

inline bool isAccelerateLauncher(const std::filesystem::path& argument)
{
    const std::string name = argument.filename();
    return name == "accelerate" || name == "accelerate-launch" || name == "accelerate.commands.launch";
}

inline bool isLauncher(const std::filesystem::path& argument)
{
    return isTorchLauncher(argument) || isAccelerateLauncher(argument);
}

} // namespace rundiff
