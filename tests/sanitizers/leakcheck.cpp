// Preloaded with the address sanitizer, which Python needs in order to load the probe. Only our programs' leaks count.
#include <array>
#include <climits>
#include <string_view>

#include <unistd.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the sanitizer's name for it.
extern "C" int __lsan_is_turned_off()
{
    std::array<char, PATH_MAX> program{};
    const bool hasPath = ::readlink("/proc/self/exe", program.data(), program.size() - 1) > 0;
    return hasPath && std::string_view(program.data()).starts_with(RUNDIFF_BUILD) ? 0 : 1;
}
