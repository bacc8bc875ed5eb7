// Reads the source texts that the probe writes beside its journals, and masks the secrets in recorded texts.
#pragma once

#include "core/run/secrets.h"
#include "core/run/trace.h"

#include <filesystem>

namespace rundiff {

constexpr std::string_view sourceDirectoryName = "sources";

/// The texts that the Code records of `trace` refer to, by digest. A missing or oversized file is skipped.
std::map<std::string, std::string> readSourceTexts(const std::filesystem::path& journalDirectory, const Trace& trace);

/// Masks the source texts without changing their line numbers, and the string values of attributes and arguments.
void maskRecordedTexts(Run& run, const SecretMasker& masker);

} // namespace rundiff
