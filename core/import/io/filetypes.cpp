#include "core/import/io/filetypes.h"

#include "core/import/io/stringutils.h"

namespace rundiff {
namespace {

namespace fs = std::filesystem;

bool hasCompressionSuffix(std::string_view name)
{
    return name.ends_with(".gz") || name.ends_with(".bz2") || name.ends_with(".xz") || name.ends_with(".zst");
}

} // namespace

bool isArchive(const fs::path& file)
{
    const fs::path name = toLowerCase(file.filename().native());
    return isOneOf((hasCompressionSuffix(name.native()) ? name.stem() : name).extension().native(),
                   {".zip", ".tar", ".tgz", ".tbz2", ".txz"});
}

bool isCompressed(const fs::path& file)
{
    return hasCompressionSuffix(file.native()) && !isArchive(file);
}

fs::path getUncompressedName(const fs::path& file)
{
    return isCompressed(file) ? file.stem() : file.filename();
}

std::string getExtension(const fs::path& file)
{
    return toLowerCase(getUncompressedName(file).extension().native());
}

} // namespace rundiff
