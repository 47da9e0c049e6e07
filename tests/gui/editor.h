#pragma once

#include <QMenu>
#include <QToolButton>

#include "editing/view_editor.h"
#include "gui/window_driver.h"
#include "scene/loader.h"
#include "scene/solids.h"

namespace larmor::testing {

inline const QString bottle = R"(# Lecture 4: a magnetic bottle
format = 1

# --- particles first ---
[[source]]
species = "proton"       # try "alpha"
count = 1_000
position = { shape = "sphere", radius = "10 cm" }
velocity = { distribution = "isotropic", energy = "2 keV" }

[parameters]
I = { value = "200 kA", min = "50 kA", max = "500 kA" }   # the current
d = "1.2 m"

[[field]]  # lower coil
type = "current-loop"
current = "I"
center = [0, 0, "-d"]

[[field]]  # upper coil
type = "current-loop"
current = "I"
center = [0, 0, "d"]
)";

/// Seen along y, with x to the right and z up.
inline Scene seenFromTheFront(std::vector<std::string> more) {
    more.insert(
        more.begin(),
        R"(view={steps_per_frame=10, orthographic=true, target=[0, 0, 0], radius=4, azimuth="-90 deg", elevation="0 deg"})");
    return unitScene(more);
}

/// Counts what a user would: a click, a choice from a menu, a drag or a typed value.
struct Editor : WindowDriver {
    explicit Editor(const Scene& first, const QString& path = {}) : WindowDriver(first, path) { trigger("Pause"); }

    int actions = 0;

    QPoint pixelOf(const Vec3d& point) { return status().camera.project(point, window.view().size()).toPoint(); }

    void clickAt(const Vec3d& point) {
        QTest::mouseClick(&window.view(), Qt::LeftButton, {}, pixelOf(point));
        ++actions;
        settle();
    }

    /// Through the Add menu, and any menu in it.
    void add(const QString& name) {
        auto* action = find<QAction>("add." + name);
        auto* button = find<QToolButton>("thing.add");
        auto* own = qobject_cast<QMenu*>(action->parent());
        QTimer::singleShot(0, [&] {
            if (own != button->menu()) button->menu()->setActiveAction(own->menuAction());
            own->setActiveAction(action);
            QTest::keyClick(own, Qt::Key_Return);
        });
        QTest::mouseClick(button, Qt::LeftButton);
        actions += own == button->menu() ? 2 : 3;
        settle();
    }

    void drag(QWidget* widget, QPoint from, QPoint to, const std::function<void()>& beforeRelease = {}) {
        QTest::mousePress(widget, Qt::LeftButton, {}, from);
        for (int i = 1; i <= 3; ++i) {
            QTest::mouseMove(widget, from + (to - from) * i / 3.0);
            settle();
        }
        if (beforeRelease) beforeRelease();
        QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
        ++actions;
        settle();
    }

    Vec3d knobOf(const std::string& name) {
        const std::vector<Handle>& handles = find<ViewEditor>("editor")->handles();
        const auto found = std::ranges::find(handles, name, &Handle::name);
        if (found == handles.end()) throw Error("there is no handle to " + name);
        return found->curve[found->kind == Handle::Kind::Turn ? found->curve.size() / 3 : found->curve.size() - 1];
    }

    void dragHandle(const std::string& name, const Vec3d& by) {
        drag(&window.view(), pixelOf(knobOf(name)), pixelOf(knobOf(name) + by));
    }

    void turnHandle(const std::string& name, const Vec3d& center, const Vec3d& angles) {
        drag(&window.view(), pixelOf(knobOf(name)), pixelOf(center + turned(knobOf(name) - center, angles)));
    }

    QColor colorAt(const Vec3d& point) { return window.view().picture().pixelColor(pixelOf(point)); }
};

/// A window on a file of its own.
struct BottleEditor {
    BottleEditor() { files.write("bottle.toml", bottle.toStdString()); }

    Editor& open() {
        return editor.emplace(loadScene(files.pathOf("bottle.toml").toStdString()), files.pathOf("bottle.toml"));
    }

    Shell files;
    std::optional<Editor> editor;
};

}  // namespace larmor::testing
