// Texts that Qt's own Chinese catalog lacks in the file dialog, for lupdate to extract. No program includes this file.
#pragma once

#include "core/base/translation.h"

namespace rundiff {

inline constexpr std::array qtTexts{translate("QFileDialog", "&Look in:"), translate("QFileDialog", "Files of &type:"),
                                    translate("QAbstractFileIconProvider", "Folder")};

} // namespace rundiff
