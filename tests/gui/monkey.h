#pragma once

#include <QMenuBar>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSlider>
#include <QTabBar>
#include <random>

#include "editing/view_editor.h"
#include "gui/window_driver.h"

namespace larmor::testing {

/// Uses whatever the window shows, at random. It keeps only counts and sizes small, so that no action takes long.
class Monkey {
public:
    /// What it saves goes into `files`.
    Monkey(WindowDriver& driver, const Shell& files, unsigned seed) : driver_(driver), files_(files), random_(seed) {
        // A menu, a question or a file dialog holds up the action that opened it, and an answer may open another.
        QObject::connect(&answerer_, &QTimer::timeout,
                         [this] { QTimer::singleShot(0, &answerer_, [this] { answer(); }); });
        answerer_.start(5);
    }

    bool hasTriedAllKinds() const {
        constexpr std::array kinds{"slider",       "count",    "back end", "scene",
                                   "undo or redo", "addition", "export",   "cancel"};
        return std::ranges::all_of(kinds, [&](const char* kind) { return tally_.contains(kind); });
    }

    void act() {
        using Action = bool (Monkey::*)();
        static constexpr std::array<Action, 14> actions{
            &Monkey::slide,   &Monkey::slide, &Monkey::type,      &Monkey::type,    &Monkey::spin,
            &Monkey::choose,  &Monkey::click, &Monkey::click,     &Monkey::command, &Monkey::command,
            &Monkey::arrange, &Monkey::steer, &Monkey::favourite, &Monkey::close};
        // From an event, as a user's are: Qt then keeps what an action retires until that action has returned.
        QTimer::singleShot(0, &answerer_, [this] {
            while (!(this->*actions[below(actions.size())])()) continue;
            acted_ = true;
        });
        while (!std::exchange(acted_, false)) QCoreApplication::processEvents();
        // Most actions come before the last one has been drawn.
        below(10) == 0 && driver_.window.view().isVisible() ? driver_.settle() : QTest::qWait(0);
    }

    /// Closes every dialog, and goes back to the simulation.
    void tidyUp() {
        while (QDialog* dialog = openDialog()) dialog->reject();
        for (QPushButton* button : driver_.window.findChildren<QPushButton*>("lab.cancel")) button->click();
        if (!QTest::qWaitFor([&] { return driver_.find<QAction>("Simulation")->isEnabled(); }, 120'000))
            qFatal("the lab did not stop");
        driver_.find<QAction>("Simulation")->trigger();
    }

private:
    std::size_t below(std::size_t end) { return random_() % end; }

    template <class Item>
    Item anyOf(const QList<Item>& items) {
        return items.value(below(std::max<std::size_t>(items.size(), 1)));
    }

    bool note(const QString& kind, const QObject* object) {
        ++tally_[kind];
        if (qEnvironmentVariableIsSet("LARMOR_TEST_TRACE")) qInfo() << kind << object;
        return true;
    }

    QDialog* openDialog() const {
        QList<QDialog*> dialogs = driver_.window.findChildren<QDialog*>();
        dialogs.removeIf([](const QDialog* dialog) { return !dialog->isVisible(); });
        return dialogs.empty() ? nullptr : dialogs.back();
    }

    template <class Widget>
    Widget* any() {
        const QWidget* within = openDialog() != nullptr ? openDialog() : static_cast<QWidget*>(&driver_.window);
        QList<Widget*> widgets = within->findChildren<Widget*>();
        widgets.removeIf([](const Widget* widget) { return !widget->isVisible() || !widget->isEnabled(); });
        return anyOf(widgets);
    }

    void answer() {
        QWidget* modal = QApplication::activeModalWidget();
        if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
            // A toolbar disables its open menu of extras once they fit. That takes no keys, and any click closes it.
            if (!menu->isEnabled()) return menu->hide();
            menu->setActiveAction(anyOf(menu->actions()));
            QTest::keyClick(menu, below(4) == 0 ? Qt::Key_Escape : Qt::Key_Return);
        } else if (auto* box = qobject_cast<QMessageBox*>(modal)) {
            anyOf(box->buttons())->click();
        } else if (auto* dialog = qobject_cast<QFileDialog*>(modal)) {
            const bool saving = dialog->acceptMode() == QFileDialog::AcceptSave;
            QStringList saved = QDir(files_.pathOf("")).entryList(QDir::Files);
            saved.removeIf([](const QString& name) { return name.contains("incomplete"); });
            if (below(4) == 0 || (!saving && saved.empty())) return static_cast<QDialog*>(dialog)->reject();
            note(saving ? "save a file" : "open a file", dialog);
            dialog->findChild<QLineEdit*>("fileNameEdit")
                ->setText(files_.pathOf(saving ? QString("file%1").arg(tally_["save a file"]) : anyOf(saved)));
            static_cast<QDialog*>(dialog)->accept();
        }
    }

    bool close() {
        QDialog* dialog = openDialog();
        if (dialog == nullptr) return false;
        note("close", dialog);
        dialog->reject();
        return true;
    }

    bool slide() {
        auto* slider = any<QSlider>();
        if (slider == nullptr) return false;
        const int reach =
            (slider->maximum() - slider->minimum()) / (slider->objectName() == "particles.slider" ? 3 : 1);
        note("slider", slider);
        slider->setValue(slider->minimum() + int(below(reach + 1)));
        return true;
    }

    bool type() {
        static const QStringList counts{"1", "7", "300", "2e3", "0", "-1", "1e12", "many"};
        static const QStringList values{"0",    "1",     "-2",       "0.5",    "3",      "1e-3", "",
                                        "auto", "2 mT",  "5 keV",    "30 deg", "4 cm",   "x*y",  "sin(t)",
                                        "1/0",  "1e308", "sqrt(-1)", "(",      "q1 = 2", "<b>&"};
        if (auto* text = any<QPlainTextEdit>(); text != nullptr && !text->isReadOnly() && below(2) == 0) {
            text->setTextCursor(text->cursorForPosition(placeIn(*text)));
            QTest::keyClicks(text, anyOf<QString>({"#", "1", " ", "x"}));
            QTest::keyClick(text, anyOf<Qt::Key>({Qt::Key_Backspace, Qt::Key_Escape, Qt::Key_Return}));
            return note("text", text);
        }
        auto* box = any<QLineEdit>();
        if (box == nullptr || qobject_cast<QAbstractSpinBox*>(box->parent()) != nullptr) return false;
        const bool count = box->objectName().endsWith("count");
        note(count ? "count" : "text", box);
        box->selectAll();
        box->insert(anyOf(count ? counts : values));
        QTest::keyClick(box, Qt::Key_Return);
        return true;
    }

    bool spin() {
        auto* box = any<QAbstractSpinBox>();
        if (box == nullptr) return false;
        note("spin box", box);
        box->stepBy(int(below(7)) - 3);
        return true;
    }

    bool choose() { return chooseIn(any<QComboBox>()); }

    bool chooseIn(QComboBox* box) {
        if (box == nullptr || box->count() == 0) return false;
        note(box->objectName() == "launch.backend" ? "back end" : "choice", box);
        QTest::keyClick(box, anyOf<Qt::Key>({Qt::Key_Up, Qt::Key_Down, Qt::Key_Down, Qt::Key_Home, Qt::Key_End}));
        return true;
    }

    bool click() { return clickOn(any<QAbstractButton>()); }

    bool clickOn(QAbstractButton* button) {
        if (button == nullptr || !button->isVisible() || !button->isEnabled()) return false;
        const QString name = button->objectName();
        if (name == "export.save" || name == "export.copy") {
            for (const char* side : {"export.width", "export.height"}) driver_.find<QSpinBox>(side)->setValue(160);
        }
        note(name.endsWith(".cancel")                           ? "cancel"
             : name.endsWith("export") || name == "export.save" ? "export"
                                                                : "button",
             button);
        QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
        return true;
    }

    bool command() {
        QList<QAction*> actions;
        for (const QMenu* menu : driver_.window.menuBar()->findChildren<QMenu*>()) actions += menu->actions();
        return trigger(anyOf(actions));
    }

    bool trigger(QAction* action) {
        if (openDialog() != nullptr || !action->isEnabled() || action->objectName() == "Quit") return false;
        const auto* menu = qobject_cast<QMenu*>(action->parent());
        const bool scene = menu != nullptr && menu->title() == "Scenes";
        note(scene ? "scene" : action->objectName().endsWith("do") ? "undo or redo" : "command", action);
        action->trigger();
        return true;
    }

    /// What chance alone would reach too seldom.
    bool favourite() {
        if (const QDialog* dialog = openDialog())
            return clickOn(anyOf(dialog->findChildren<QPushButton*>(QRegularExpression(R"(\.(save|export|cancel)$)"))));
        if (below(4) == 0 && driver_.window.view().isVisible())
            return chooseIn(driver_.find<QComboBox>("launch.backend"));
        return trigger(driver_.find<QAction>(anyOf<QString>({"Undo", "Undo", "Redo", "Export", "Simulation"})));
    }

    bool arrange() {
        if (auto* tabs = any<QTabBar>(); tabs != nullptr && tabs->count() > 0 && below(2) == 0) {
            tabs->setCurrentIndex(int(below(tabs->count())));
            return note("tab", tabs);
        }
        if (auto* list = any<QAbstractItemView>(); list != nullptr && below(2) == 0) {
            note("list", list);
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, placeIn(*list->viewport()));
            return true;
        }
        if (openDialog() != nullptr || !driver_.window.view().isVisible()) return false;
        if (below(6) == 0) {
            driver_.window.resize(960 + int(below(200)), 540 + int(below(100)));
            return note("resize", &driver_.window);
        }
        driver_.find("side")->show();
        QAction* addition = anyOf(driver_.window.findChildren<QAction*>(QRegularExpression(R"(^add\.)")));
        note("addition", addition);
        addition->trigger();
        return true;
    }

    QPoint placeIn(const QWidget& widget) {
        return {int(below(std::max(1, widget.width()))), int(below(std::max(1, widget.height())))};
    }

    bool steer() {
        QWidget* view = &driver_.window.view();
        if (openDialog() != nullptr || !view->isVisible()) return false;
        const Qt::MouseButton button = below(3) == 0 ? Qt::RightButton : Qt::LeftButton;
        QPoint from = placeIn(*view);
        if (const auto& handles = driver_.find<ViewEditor>("editor")->handles(); !handles.empty() && below(2) == 0)
            from = driver_.status().camera.project(handles[below(handles.size())].curve.back(), view->size()).toPoint();
        const QPoint to = below(2) == 0 ? from : placeIn(*view);
        note("mouse", view);
        QTest::mousePress(view, button, {}, from);
        QTest::mouseMove(view, to);
        QTest::mouseRelease(view, button, {}, to);
        QWheelEvent wheel(to, {}, {}, {0, 120 * (int(below(5)) - 2)}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(view, &wheel);
        return true;
    }

    WindowDriver& driver_;
    const Shell& files_;
    std::mt19937 random_;
    QTimer answerer_;
    bool acted_ = false;
    std::map<QString, int> tally_;  ///< how often each kind of action was taken
};

}  // namespace larmor::testing
