// Copies or saves charts as an image from the window.
#pragma once

#include "widgets/charts/chartexport.h"

namespace rundiff {

class AppController;

/// Errors are reported through `controller`.
void copyImageToClipboard(AppController& controller, const ChartExport& chartExport);

/// Prompts for a path, suggesting `defaultName`, and saves the image there. Errors are reported through `controller`.
void promptSaveImage(QWidget* parent, const QString& defaultName, AppController& controller,
                     const ChartExport& chartExport);

} // namespace rundiff
