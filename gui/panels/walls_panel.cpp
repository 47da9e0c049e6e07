#include "panels/walls_panel.h"

#include <fmt/format.h>

#include <QCheckBox>

#include "panels/form_defaults.h"
#include "panels/key_rows.h"
#include "scene/walls.h"
#include "support/text.h"

namespace larmor {
namespace {

/// The actions that a shape can have, in the order of the enumeration.
std::vector<WallAction> actionsOf(const std::string& shape) {
    std::vector actions{WallAction::Absorb, WallAction::Reflect};
    if (shape == "box") actions.push_back(WallAction::Periodic);
    if (shape == "plane") actions.push_back(WallAction::Detect);
    return actions;
}

}  // namespace

WallsPanel::WallsPanel(Document& document) : Panel(document) {
    rebuild();
}

void WallsPanel::present(const EngineStatus& status) {
    inView_ = {status.camera.target, status.camera.radius};
    for (std::size_t i = 0; i < std::min(hits_.size(), status.hits.size()); ++i)
        hits_[i]->setText(QString::fromStdString(counted(status.hits[i], "hit")));
}

void WallsPanel::build(QVBoxLayout& column) {
    hits_.clear();
    const auto adder = [this](const QString& name, const QString& tip, const char* shape, WallAction action) {
        QToolButton* button = smallButton("wall.add." + name, "+ " + name, tip, [=, this] {
            const scene::Wall wall{.shape = wallRound(wallForms().kind(shape), document().model(), inView_),
                                   .action = action};
            document().edit([&](Scene& scene) { scene.walls.push_back(wall); }, Rebuild::Yes);
            scrollToEnd();
        });
        button->setEnabled(document().scene().walls.size() < wallLimit);
        return button;
    };
    column.addLayout(row(
        {heading("Walls"), adder("wall", "Add a box round the view, to change as you like", "box", WallAction::Absorb),
         adder("detector", "Add a plane that counts crossings, for a Poincaré section", "plane", WallAction::Detect)},
        0));
    for (std::size_t i = 0; i < document().scene().walls.size(); ++i) addWall(column, i);
    column.addWidget(
        note("A container holds particles in, and an obstacle keeps them out. A plane is met from either "
             "side. Adding or removing a wall launches the particles afresh."));
}

void WallsPanel::addWall(QVBoxLayout& column, std::size_t index) {
    const scene::Wall& wall = document().scene().walls[index];
    const std::string key = fmt::format("wall.{}", index);
    const QString name = QString::fromStdString(key);
    const FormKind& kind = wallForms().kind(wall.shape.kind);
    QFormLayout* card = addCard(column);
    auto* error = new ErrorLabel;
    const auto edit = [this, index, error](const std::function<void(scene::Wall&)>& change) {
        error->report(document().edit([&](Scene& scene) { change(scene.walls[index]); }, Rebuild::Yes));
    };
    QLabel* title = heading(QString::fromStdString(labelOf(wall, index)));
    title->setTextFormat(Qt::PlainText);
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    hits_.push_back(note());
    hits_.back()->setWordWrap(false);
    hits_.back()->setObjectName(name + ".hits");
    QWidget* visible = controlFor(document(), key + ".visible", "Drawn");
    QToolButton* remove =
        smallButton(name + ".remove", "×", "Remove this wall, and any measure or tally at it",
                    [this, index] { document().edit([&](Scene& scene) { removeWall(scene, index); }, Rebuild::Yes); });
    card->addRow(row({title, hits_.back(), visible, remove}, 0));

    QComboBox* shapes = choiceBox(
        name + ".shape", kindsFor(wallForms(), document().model()), int(&kind - wallForms().kinds.data()),
        [=, this, &kind](int chosen) {
            const FormKind& next = wallForms().kinds[chosen];
            if (&next == &kind) return;
            edit([&](scene::Wall& own) {
                own.shape = wallRound(next, document().model(),
                                      {inView_.center, inView_.radius / (own.role == WallRole::Obstacle ? 6 : 1)});
                own.direction = Crossings::Both;
                if (std::ranges::count(actionsOf(next.name), own.action) == 0) own.action = WallAction::Absorb;
            });
        });
    const std::vector<WallAction> actions = actionsOf(kind.name);
    std::vector<std::string> names(actions.size());
    std::ranges::transform(actions, names.begin(),
                           [](WallAction action) { return wallActionNames[std::size_t(action)]; });
    QComboBox* action = choiceBox(name + ".action", names,
                                  int(std::ranges::find(actions, wall.action) - actions.begin()), [=](int chosen) {
                                      edit([&](scene::Wall& own) {
                                          own.action = actions[chosen];
                                          if (own.action == WallAction::Periodic) own.role = WallRole::Container;
                                      });
                                  });
    QComboBox* side =
        kind.name == "plane"
            ? choiceBox(name + ".direction", {"both ways", "along normal", "against normal"}, int(wall.direction),
                        [=](int chosen) { edit([&](scene::Wall& own) { own.direction = Crossings(chosen); }); })
            : choiceBox(name + ".role", wallRoleNames, int(wall.role),
                        [=](int chosen) { edit([&](scene::Wall& own) { own.role = WallRole(chosen); }); });
    side->setEnabled(wall.action != WallAction::Periodic);
    card->addRow(row({shapes, action, side}, 2));
    card->addRow(error);
    addFormRows(*card, document(), key, kind);
}

}  // namespace larmor
