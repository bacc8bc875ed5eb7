// The light and dark themes. All widgets take their colors from the application palette.
#pragma once

#include <QFont>
#include <QPalette>

namespace rundiff {

enum class Theme { System, Light, Dark };

/// Theme::System gives a palette with no overrides, which tracks the desktop theme.
QPalette makePalette(Theme theme);

/// Whether the background of charts and views is dark.
bool isDarkPalette(const QPalette& palette);

/// The default `font` overrides only the weight, so a widget inherits its other attributes.
QFont makeBoldFont(QFont font = {});

} // namespace rundiff
