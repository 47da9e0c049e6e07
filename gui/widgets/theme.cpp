#include "widgets/theme.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QProxyStyle>
#include <QSlider>

#include "view/palette.h"
#include "widgets/focus_ring.h"
#include "widgets/icons.h"

namespace larmor::theme {
namespace {

const char* const styleSheet = R"(
QToolBar { border: none; padding: 4px 6px; spacing: 3px; }
QToolBar QToolButton { padding: 4px 7px; border-radius: 5px; }
QToolBar QToolButton:hover, QToolButton[role=small]:hover { background: @border; }
QToolBar QToolButton:checked { background: @card; color: @accent; }
QToolBar QToolButton::menu-indicator { image: none; }
QToolBar QToolButton#qt_toolbar_ext_button { padding: 0; }
QToolBar::separator { background: @border; width: 1px; margin: 5px 6px; }
QTabBar::tab { padding: 6px 11px; color: @quiet; border-bottom: 2px solid @card; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QFrame[role=card] { background: @card; border-radius: 6px; }
#presented { background: @picture; }
#presented QLabel, #presented QToolButton { font-size: 20px; }
#presented QLineEdit { font-size: 17px; }
QLabel[role=heading] { font-weight: bold; }
QLabel[role=note] { color: @quiet; font-size: 12px; }
QLabel[role=prose] { font-size: 12px; }
#gallery QListWidget { background: transparent; outline: none; }
#gallery QListWidget::item { border-radius: 6px; padding: 5px; }
#gallery QListWidget::item:selected { background: @border; }
QToolButton[role=small]::menu-indicator { image: none; width: 0; }
QLabel#error { color: @error; font-size: 12px; }
QLabel[role=title] { font-size: 19px; font-weight: bold; }
QLabel#warnings, QLabel[role=caveat] { background: @cautionFill; color: @cautionInk; padding: 7px 12px; }
QFrame#failure { background: @failureFill; }
QToolButton[role=small] { border: none; border-radius: 4px; padding: 2px 5px; color: @accent; }
QToolButton[role=small]:disabled { color: @border; }
QLineEdit { background: @field; border: 1px solid @border; border-radius: 4px; padding: 2px 3px; }
QLineEdit:disabled { background: @card; color: @quiet; }
QLineEdit:focus { border-color: @accent; }
QLineEdit[wrong=true] { border-color: @error; }
QAbstractSpinBox QLineEdit { border: none; padding: 0; }
QSlider::groove:horizontal { height: 4px; background: @border; border-radius: 2px; }
QSlider::sub-page:horizontal { background: @accent; border-radius: 2px; }
QSlider::handle:horizontal { background: @text; width: 14px; margin: -5px 0; border-radius: 7px; }
QProgressBar { background: @quiet; border: none; }
QProgressBar::chunk { background: @accent; }
QPushButton[role=primary] { background: @accent; color: @field; font-weight: bold; border-radius: 3px; padding: 5px; }
QPushButton[role=primary]:disabled { background: @border; color: @quiet; }
QListView[role=choices] { background: transparent; outline: none; }
QListView[role=choices]::item { padding-left: 8px; border-radius: 5px; }
QListView[role=choices]::item:selected, QListView[role=choices]::item:hover { background: @card; color: @accent; }
QTextBrowser { background: @card; }
QTreeWidget { font-size: 12px; }
QTreeWidget::item { border: none; padding: 1px 3px; }
QTreeWidget::item:selected { background: @border; }
QTreeWidget QHeaderView::section { background: @card; color: @quiet; font-size: 12px; border: none; padding: 4px 6px; }
#things { background: @card; border-radius: 6px; outline: none; }
#things::item:selected { color: @text; }
QScrollBar { background: transparent; width: 8px; height: 8px; }
QScrollBar::handle { background: @border; border-radius: 3px; margin: 1px; min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; min-height: 0; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QMenu { border: 1px solid @border; background: @card; padding: 3px; }
QMenu::item { padding: 4px 22px 4px 10px; }
QMenu::item:selected { background: @border; }
QMenu::item:disabled { color: @quiet; }
QMenu::separator { background: @border; height: 1px; margin: 3px 6px; }
QCheckBox::indicator:unchecked, #things::indicator:unchecked { border: 1px solid @quiet; border-radius: 2px; width: 12px; height: 12px; }
QSplitter::handle { background: transparent; }
QStatusBar::item { border: none; }
QStatusBar QLabel { color: @quiet; padding: 1px 8px; }
QToolTip { color: @text; background: @card; border: 1px solid @border; }
)";

/// Scrolling a panel must not change the controls that pass under the pointer, and a box with no typing of its own to
/// undo must leave Undo and Redo to the scene.
class InputGuard : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::ShortcutOverride) {
            const auto* keys = dynamic_cast<QKeyEvent*>(event);
            const auto* box = qobject_cast<QLineEdit*>(watched);
            return (keys->matches(QKeySequence::Undo) || keys->matches(QKeySequence::Redo)) &&
                   (box == nullptr || !box->isModified());
        }
        if (event->type() != QEvent::Wheel && event->type() != QEvent::Polish) return false;
        auto* widget = qobject_cast<QWidget*>(watched);
        const bool control = qobject_cast<QSlider*>(watched) != nullptr ||
                             qobject_cast<QComboBox*>(watched) != nullptr ||
                             qobject_cast<QAbstractSpinBox*>(watched) != nullptr;
        if (!control) return false;
        widget->setFocusPolicy(Qt::StrongFocus);
        if (event->type() == QEvent::Polish || widget->hasFocus()) return false;
        event->ignore();
        return true;
    }
};

/// Fusion, with buttons that show in either theme.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    /// A slider jumps to where it is clicked, and a dialog's buttons have no icons, which are drawn for a light theme.
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons) return 0;
        return hint == SH_Slider_AbsoluteSetButtons ? int(Qt::LeftButton)
                                                    : QProxyStyle::styleHint(hint, option, widget, result);
    }

    QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
        return which == SP_ToolBarHorizontalExtensionButton ? iconOf(Icon::Play)
                                                            : QProxyStyle::standardIcon(which, option, widget);
    }
};

}  // namespace

void apply(QApplication& application) {
    QApplication::setStyle(new Style);
    QFont font = QApplication::font();
    font.setPixelSize(13);
    QApplication::setFont(font);
    application.installEventFilter(new InputGuard(&application));
    showKeyboardFocus(application);
    choose(false);
}

void choose(bool wantsLight) {
    light = wantsLight;
    const auto either = [](QRgb onDark, QRgb onLight) { return QColor(light ? onLight : onDark); };
    window = either(0x161922, 0xf5f6f9);
    card = either(0x212532, 0xe7eaf0);
    field = either(0x0e1018, 0xffffff);
    border = either(0x3a4053, 0xc0c6d4);
    text = either(0xe0e5ef, 0x1b2030);
    quietText = either(0x969fb4, 0x586176);
    accent = either(0x60a5fa, 0x1464c8);
    contrast = either(0xf59e42, 0xc4660a);
    error = either(0xff8078, 0xc02020);
    QPalette palette(text, either(0x222736, 0xf0f2f6), border, field, border, text, Qt::white, field, window);
    palette.setColor(QPalette::AlternateBase, card);
    palette.setColor(QPalette::Highlight, light ? accent : accent.darker(140));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, quietText);
    for (const QPalette::ColorRole role : {QPalette::Text, QPalette::ButtonText, QPalette::WindowText}) {
        palette.setColor(QPalette::Disabled, role, light ? quietText.lighter(160) : quietText.darker(150));
    }
    QApplication::setPalette(palette);

    QString sheet = styleSheet;
    for (const auto& [name, color] : {std::pair("@card", card),
                                      {"@field", field},
                                      {"@border", border},
                                      {"@text", text},
                                      {"@quiet", quietText},
                                      {"@accent", accent},
                                      {"@error", error},
                                      {"@cautionFill", either(0x3d3016, 0xfff1cc)},
                                      {"@cautionInk", either(0xffd88a, 0x6b4a00)},
                                      {"@failureFill", either(0x4a1f22, 0xffdcd9)},
                                      {"@picture", Palette{light}.background()}}) {
        sheet.replace(name, color.name());
    }
    qApp->setStyleSheet(sheet);
}

}  // namespace larmor::theme
