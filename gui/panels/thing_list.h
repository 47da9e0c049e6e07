#pragma once

#include <QTreeWidget>

#include "engine/document.h"
#include "engine/engine.h"
#include "widgets/controls.h"

namespace larmor {

/// The list of everything in the scene, to select, add, rename, duplicate, hide, switch off and delete.
class ThingList : public QWidget {
public:
    /// `status` is that of the picture on screen.
    ThingList(Document& document, Engine& engine, const EngineStatus& status);

    /// Adds an STL, OBJ or PLY file as a wall.
    void addMesh(const QString& path);

    void removeSelected();
    void duplicateSelected();

    /// At which it shows all its rows, within those bounds.
    int heightFor(int fewest, int most) const;

private:
    enum Column { Name, Kind, Drawn, On, Columns };
    using Addition = std::function<Thing(Scene&, const Sphere& inView)>;

    QMenu* makeAddMenu();
    QAction* offer(QMenu& menu, const QString& name, const QString& text, const Addition& addition);

    /// Selects the new thing, and brings it into view.
    void add(const Addition& addition);
    void fill();
    void showSelection();
    void apply(QTreeWidgetItem& item, int column);

    Document& document_;
    Engine& engine_;
    const EngineStatus& status_;
    std::vector<Thing> things_;
    QTreeWidget* list_ = new QTreeWidget;
    ErrorLabel* error_ = new ErrorLabel;
    QToolButton* duplicate_;
    QToolButton* remove_;
};

}  // namespace larmor
