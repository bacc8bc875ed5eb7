#include "core/base/version.h"

namespace rundiff {

const char* getVersion()
{
    return RUNDIFF_VERSION;
}

} // namespace rundiff
