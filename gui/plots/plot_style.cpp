#include "plots/plot_style.h"

#include <QApplication>

#include "widgets/theme.h"

namespace larmor {

PlotColors PlotColors::screen() {
    return theme::light ? paper() : night();
}

PlotColors PlotColors::night() {
    return {0x0e1018,
            0x212532,
            0x3a4053,
            0xe0e5ef,
            0x969fb4,
            0xff8078,
            {0x60a5fa, 0xf59e42, 0x3ecfa0, 0xe58fc0, 0xf0e060, 0xb0a0ff, 0xf0f0f0, 0xd96b4a, 0x7fe0f0}};
}

PlotColors PlotColors::paper() {
    return {Qt::white,
            0xe6e8ee,
            0x9098a8,
            0x161922,
            0x505868,
            0xc02020,
            {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x8a8000, 0x6a50c0, 0x202020, 0xd55e00, 0x56b4e9}};
}

QFont fontOf(int pixels) {
    QFont font = QApplication::font();
    font.setPixelSize(pixels);
    font.setHintingPreference(QFont::PreferVerticalHinting);  // so that its widths hold at any scale
    return font;
}

}  // namespace larmor
