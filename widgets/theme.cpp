#include "widgets/theme.h"

namespace rundiff {

QPalette makePalette(Theme theme)
{
    if (theme == Theme::System) {
        return {};
    }
    const bool isDark = theme == Theme::Dark;
    const QColor window(isDark ? 0x2b2d31 : 0xf0f0f0);
    const QColor text(isDark ? 0xe4e4e6 : 0x000000);
    const QColor base(isDark ? 0x1c1d20 : 0xffffff);
    const QColor disabledColor(0x8a8a8c);
    QPalette palette(text, isDark ? window.lighter(135) : window, window.lighter(150), window.darker(200),
                     window.darker(150), text, Qt::white, base, window);
    palette.setColor(QPalette::Link, QColor(isDark ? 0x7db7f5 : 0x0b57d0));
    palette.setColor(QPalette::Highlight, QColor(isDark ? 0x2f6398 : 0x308cc6));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, disabledColor);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, disabledColor);
    }
    return palette;
}

bool isDarkPalette(const QPalette& palette)
{
    return palette.color(QPalette::Active, QPalette::Base).lightness() < 128;
}

QFont makeBoldFont(QFont font)
{
    font.setBold(true);
    return font;
}

} // namespace rundiff
