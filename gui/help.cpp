#include "help.h"

#include <QDialog>
#include <QMenuBar>
#include <QMessageBox>

#include "widgets/controls.h"

namespace larmor {

void showShortcuts(QMainWindow& window) {
    QList<std::pair<QString, QString>> lines{{"Drag", "Orbit"},
                                             {"Right-drag or Shift-drag", "Pan"},
                                             {"Scroll", "Zoom"},
                                             {"Click", "Select a thing, or pick a particle"},
                                             {"Drag a handle", "Move, turn or size; finely with Shift"},
                                             {"Ctrl-drag", "Aim a particle"},
                                             {"Arrows, + and −", "Orbit, with Shift pan, and zoom"},
                                             {"Double-click", "Fit"},
                                             {"PageDown, PageUp", "When presenting: on, and back"},
                                             {"[, ] and Backspace", "When presenting: slower, faster, back in time"},
                                             {"Hover", "The field there"}};
    for (const QMenu* menu : window.menuBar()->findChildren<QMenu*>()) {
        for (const QAction* action : menu->actions()) {
            if (!action->shortcut().isEmpty())
                lines.emplace_back(action->shortcut().toString(QKeySequence::NativeText), action->objectName());
        }
    }
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("shortcuts");
    dialog->setWindowTitle("Mouse and keys");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* grid = new QGridLayout(dialog);
    grid->setContentsMargins(20, 16, 20, 16);
    grid->setHorizontalSpacing(18);
    const int rows = int(lines.size() + 1) / 2;
    for (int i = 0; i < lines.size(); ++i) {
        grid->addWidget(heading(lines[i].first), i % rows, 2 * (i / rows), Qt::AlignRight);
        grid->addWidget(new QLabel(lines[i].second), i % rows, 2 * (i / rows) + 1);
    }
    dialog->show();
}

void showFormulaHelp(QWidget& window) {
    QMessageBox::information(
        &window, "Formulas",
        "<p>A box takes a number in SI units, a quantity such as <i>20 nT</i>, or a formula such as "
        "<i>B0*tanh(z/L)</i>, with + − * / ^, comparisons, if(test, a, b), sqrt, exp, log, abs, min, max, atan2, "
        "and the trigonometric and hyperbolic functions.</p>");
}

void showAbout(QWidget& window) {
    QMessageBox::about(&window, "About Larmor",
                       "<p><b>Larmor " LARMOR_VERSION
                       "</b> traces charged particles through electric and magnetic fields.</p>"
                       "<p>It is under the MIT licence, and uses Qt under the GNU LGPL, version 3.</p>");
}

}  // namespace larmor
