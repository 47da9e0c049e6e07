#include "panels/view_panel.h"

#include <fmt/format.h>

#include <QCheckBox>

#include "panels/key_rows.h"
#include "panels/slider_row.h"
#include "view/pose.h"

namespace larmor {

QLayout* annotationBoxes(Document& document, const QString& prefix, Rebuild rebuild) {
    const QStringList labels{"Title",
                             "Description",
                             "Time",
                             "Axes",
                             "Scale bar",
                             "Colour bars",
                             "Plots, in exports",
                             "Measures, in exports"};
    auto* grid = new QGridLayout;
    for (int i = 0; i < labels.size(); ++i) {
        const auto what = Annotation(i);
        grid->addWidget(
            checkBox(prefix + "." + annotationNames[i].c_str(), labels[i], document.scene().view.show.contains(what),
                     [=, &document](bool shown) {
                         document.edit(
                             [&](Scene& scene) {
                                 shown ? void(scene.view.show.insert(what)) : void(scene.view.show.erase(what));
                             },
                             rebuild);
                     }),
            i / 2, i % 2);
    }
    return grid;
}

void lookAlong(Axis axis, Document& document, Engine& engine) {
    constexpr double quarter = constants::pi / 2;
    document.edit([](Scene& scene) { scene.view.orthographic = true; });
    engine.post([axis](LiveScene& live) {
        live.stage().rig.place({.azimuth = axis == Axis::X ? 0 : -quarter, .elevation = axis == Axis::Z ? quarter : 0});
    });
}

ViewPanel::ViewPanel(Document& document, Engine& engine, const EngineStatus& status)
    : Panel(document), engine_(engine), status_(status) {
    rebuild();
}

QWidget* ViewPanel::control(const std::string& key, const QString& label) {
    return controlFor(document(), "view." + key, label);
}

QWidget* ViewPanel::slider(const std::string& key, const QString& label, const Entry& min, const Entry& max) {
    auto* made = new SliderRow(document(), "view." + key, label, accessTo("view." + key), min, max);
    made->setToolTip(tipFor(document(), "view." + key));
    return made;
}

void ViewPanel::build(QVBoxLayout& column) {
    column.addWidget(heading("Particles"));
    addParticles(*addCard(column));
    column.addWidget(heading("Fields"));
    addFields(*addCard(column));
    column.addWidget(heading("Camera"));
    addCamera(*addCard(column));
    column.addWidget(heading("Show"));
    addCard(column)->addRow(annotationBoxes(document(), "view.show", Rebuild::No));
    // The transport bar has the speed, and the mouse the camera.
    addKeyRows(*addCard(column), document(), "view",
               {"speed", "steps_per_frame", "target", "radius", "azimuth", "elevation", "show", "color_range"});
    const std::vector<Parameter>& parameters = document().scene().parameters;
    if (parameters.empty()) return;
    column.addWidget(heading("Sliders to present (F11)"));
    auto* grid = new QGridLayout;
    addCard(column)->addRow(grid);
    for (int i = 0; i < std::ssize(parameters); ++i) {
        const QString name = QString::fromStdString(parameters[i].name.text);
        grid->addWidget(checkBox("parameters." + name + ".presented", name, parameters[i].presented,
                                 [this, i](bool presented) {
                                     document().edit([&](Scene& scene) { scene.parameters[i].presented = presented; });
                                 }),
                        i / 2, i % 2);
    }
}

void ViewPanel::addParticles(QFormLayout& card) {
    card.addRow(keyLabel("Draw as"), row({control("draw"), control("glow", "Glow")}, 0));
    addKeyRow(card, document(), "view.color");
    if (document().scene().view.colored()) {
        EntryRow* range = entryRowFor(document(), "view.color_range");
        for (QLineEdit* box : range->findChildren<QLineEdit*>()) box->setPlaceholderText("auto");
        range->addTo(card, "From, to");
    }
    addKeyRow(card, document(), "view.color_map");
    card.addRow(slider("opacity", "Opacity", {"0"}, {"1"}));
    card.addRow(keyLabel("Trails"), control("trails"));
    card.addRow(slider("trail_length", "Length (s)", {"0.1"}, {"9"}));
}

void ViewPanel::addFields(QFormLayout& card) {
    card.addRow(keyLabel("Lines of"), row({control("field_lines"), control("field_line_count")}, 0));
    card.addRow(keyLabel("Slice of"), row({control("slice"), new QLabel("across"), control("slice_axis")}, 0));
    const Model& model = document().model();
    const double reach =
        model.view.pose.radius.value_or(status_.camera.radius) + length(model.view.pose.target.value_or(Vec3d{}));
    card.addRow(slider("slice_at", model.normalized ? "At" : "At (m)", {fmt::format("{}", -reach)},
                       {fmt::format("{}", reach)}));
    card.addRow(control("equipotentials", "Equipotentials of electrodes"));
    card.addRow(control("arrows", "Arrows for the direction"));
    card.addRow(keyLabel("Cut away across"), control("cut"));
    card.addRow(
        slider("cut_at", model.normalized ? "At" : "At (m)", {fmt::format("{}", -reach)}, {fmt::format("{}", reach)}));
}

void ViewPanel::addCamera(QFormLayout& card) {
    auto* axes = new QHBoxLayout;
    for (const Axis axis : {Axis::X, Axis::Y, Axis::Z}) {
        const QString name = axisNames[std::size_t(axis)].c_str();
        axes->addWidget(smallButton("view.along." + name, name, "Look along " + name + ", with no perspective",
                                    [=, this] { lookAlong(axis, document(), engine_); }));
    }
    axes->addWidget(smallButton("view.own", "scene's view", "Go back to the camera that the scene opened with",
                                [this] { engine_.post([](LiveScene& live) { live.stage().reset(); }); }));
    card.addRow(keyLabel("Look along"), axes);
    card.addRow(control("rz", "The (r, z) plane"));
    card.addRow(slider("turntable", "Turntable", {"-60 deg"}, {"60 deg"}));
    addSavedViews(card);
}

void ViewPanel::addSavedViews(QFormLayout& card) {
    const std::vector<SavedView>& cameras = document().scene().cameras;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        const QString key = QString("camera.%1").arg(i);
        card.addRow(row({note(QString::fromStdString(cameras[i].name)),
                         smallButton(key + ".go", "go", "Move the camera here",
                                     [=, this] {
                                         engine_.post([pose = document().model().view.cameras[i]](LiveScene& live) {
                                             live.stage().rig.place(pose);
                                         });
                                     }),
                         smallButton(key + ".remove", "×", "Forget this view",
                                     [=, this] {
                                         document().edit(
                                             [&](Scene& scene) {
                                                 scene.cameras.erase(scene.cameras.begin() + std::ptrdiff_t(i));
                                             },
                                             Rebuild::Yes);
                                     })},
                        0));
        auto* caption = qobject_cast<QLineEdit*>(controlFor(document(), key.toStdString() + ".caption"));
        caption->setPlaceholderText("Its caption, when presenting");
        card.addRow(caption);
    }
    auto* name = new QLineEdit;
    name->setObjectName("camera.new");
    name->setPlaceholderText("Name this view to save it");
    name->setEnabled(cameras.size() < savedViewLimit);
    connect(name, &QLineEdit::returnPressed, [this, name] {
        if (name->text().isEmpty()) return;
        document().edit(
            [&](Scene& scene) { scene.cameras.push_back({name->text().toStdString(), poseOf(status_.camera)}); },
            Rebuild::Yes);
    });
    card.addRow(name);
}

}  // namespace larmor
