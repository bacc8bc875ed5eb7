// The version that every program reports.
#pragma once

namespace rundiff {

const char* getVersion();

} // namespace rundiff
