#pragma once

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>
#include <QTimer>
#include <QTreeWidget>

#include "main_window.h"
#include "panels/entry_row.h"
#include "testing.h"
#include "view_widget.h"
#include "widgets/theme.h"
#include "window_command.h"

namespace larmor::testing {

/// The base of a test class that opens the window.
class WindowTest : public QObject {
public:
    static void initMain() {
        prepareOpenGl();
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    }

protected:
    /// Call from initTestCase.
    static void prepareApplication() {
        skipUnlessBackendRuns();
        theme::apply(*qApp);
    }
};

/// Works the real window with keys and clicks. Each action waits until its result is on screen.
class WindowDriver {
public:
    /// The window is small because, with no GPU, a test's time goes on drawing pixels.
    explicit WindowDriver(const Scene& scene, const QString& path = {}, QSize size = {1100, 640})
        : window(scene, launchUnderTest(), path) {
        window.resize(size);
        window.show();
        window.activateWindow();
        if (!QTest::qWaitForWindowExposed(&window)) throw Error("the window never appeared");
        settle();
    }

    MainWindow window;

    const EngineStatus& status() { return window.view().status(); }

    /// Brings it to the front, and selects the thing that it belongs to.
    template <class Widget = QWidget>
    Widget* find(const QString& name) {
        const QStringList parts = name.split('.');
        if (window.findChild<Widget*>(name) == nullptr && parts.size() > 1)
            select(parts[0] == "run" ? Thing() : Thing{parts[0].toStdString(), parts[1].toULong()});
        auto* widget = window.findChild<Widget*>(name);
        if (widget == nullptr) throw Error("no widget is named " + name.toStdString());
        auto* side = window.findChild<QTabWidget*>("side");
        for (QObject* parent = widget; parent != nullptr; parent = parent->parent()) {
            if (const int tab = side->indexOf(qobject_cast<QWidget*>(parent)); tab >= 0) side->setCurrentIndex(tab);
        }
        return widget;
    }

    /// Clicks a cell of its row in the list.
    void select(const Thing& thing, int column = 0) {
        auto* list = find<QTreeWidget>("things");
        const std::vector<Thing> things = thingsOf(scene());
        const QModelIndex cell = list->model()->index(int(std::ranges::find(things, thing) - things.begin()), column);
        if (!cell.isValid()) return;
        list->scrollTo(cell);
        const QRect place = list->visualRect(cell);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, {place.left() + 12, place.center().y()});
        settle();
    }

    void remove(const Thing& thing) {
        select(thing);
        click("thing.remove");
    }

    const Scene& scene() { return window.document().scene(); }

    void type(const QString& name, const QString& text) {
        QWidget* box = find(name);
        QTest::keyClick(box, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(box, text);
        press(name, Qt::Key_Return);
    }

    void press(const QString& name, Qt::Key key) {
        QTest::keyClick(find(name), key);
        settle();
    }

    void click(const QString& name) {
        QTest::mouseClick(find(name), Qt::LeftButton);
        settle();
    }

    void choose(const QString& name, const QString& start) {
        auto* box = find<QComboBox>(name);
        box->showPopup();
        box->view()->setCurrentIndex(box->model()->index(box->findText(start, Qt::MatchStartsWith), 0));
        QTest::keyClick(box->view(), Qt::Key_Return);
        settle();
    }

    void trigger(const QString& name) {
        find<QAction>(name)->trigger();
        settle();
    }

    /// Types `path` into the file dialog that is about to open.
    void answerWithFile(const QString& path) {
        QTimer::singleShot(0, &window, [path] {
            auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            auto* box = dialog->findChild<QLineEdit*>("fileNameEdit");
            box->setText(path);
            QTest::keyClick(box, Qt::Key_Return);
        });
    }

    /// Presses a button of the question about unsaved work that is about to open.
    void answerUnsaved(QMessageBox::StandardButton answer) {
        QTimer::singleShot(0, &window, [this, answer] { find<QMessageBox>("unsaved")->button(answer)->click(); });
    }

    void triggerWithFile(const QString& name, const QString& path) {
        answerWithFile(path);
        trigger(name);
    }

    /// The error that shows under a row of boxes.
    QString errorUnder(const QString& key) {
        const QLabel& label = dynamic_cast<EntryRow&>(*find(key + ".row")).error();
        return label.isVisible() ? label.text() : "";
    }

    /// The first particle, read from the back end.
    Particle<double> particle() {
        std::array<ParticleRecord, 1> record{};
        onWorker([&](LiveScene& live) { live.simulation().read(0, record); });
        return record[0].state;
    }

    /// Waits for a frame that was drawn after everything asked for so far.
    void settle() {
        onWorker([](LiveScene& /*live*/) {});
        window.refresh();
    }

private:
    void onWorker(const Engine::Task& task) {
        std::atomic<bool> done = false;
        window.engine().post([&](LiveScene& live) {
            task(live);
            done = true;
        });
        if (!QTest::qWaitFor([&] { return done.load(); }, 60000)) qFatal("the engine did not answer");
        QSignalSpy frames(&window.view(), &ViewWidget::frameShown);
        window.engine().post([](LiveScene& /*live*/) {});
        if (!frames.wait(60000)) qFatal("the engine drew no frame");
    }
};

}  // namespace larmor::testing
