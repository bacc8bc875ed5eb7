// Setting keys under which the importer stores properties of the log itself.
#pragma once

namespace rundiff {

/// True if the log has one point per epoch, indexed by epoch, so that each step spans many optimizer updates.
constexpr const char* loggedByEpochKey = "logged_by_epoch";

} // namespace rundiff
