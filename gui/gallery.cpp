#include "gallery.h"

#include <QListWidget>
#include <QScreen>
#include <QTimer>

#include "scene/loader.h"
#include "widgets/controls.h"

namespace larmor {
namespace {

constexpr QSize shownSize(208, 130);

}  // namespace

Gallery::Gallery(const std::function<void(const std::string& name)>& open, QWidget* parent) : QDialog(parent) {
    setWindowTitle("Gallery");
    setObjectName("gallery");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* list = new QListWidget;
    list->setObjectName("gallery.scenes");
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setResizeMode(QListView::Adjust);
    list->setFrameShape(QFrame::NoFrame);
    list->setIconSize(shownSize);
    list->setGridSize(shownSize + QSize(16, 38));
    list->setMouseTracking(true);
    for (const std::string& name : builtInSceneNames()) {
        const Scene scene = loadBuiltInScene(name);
        const QPixmap picture(QString::fromStdString(":/thumbnails/" + name + ".png"));
        QIcon icon(picture);
        icon.addPixmap(picture, QIcon::Selected);
        auto* item = new QListWidgetItem(icon, QString::fromStdString(scene.title), list);
        item->setData(Qt::UserRole, QString::fromStdString(name));
        item->setData(Qt::AccessibleDescriptionRole, QString::fromStdString(scene.description));
    }
    auto* description = new QLabel;
    description->setWordWrap(true);
    description->setFixedHeight(2 * description->fontMetrics().lineSpacing());
    description->setAlignment(Qt::AlignCenter);
    auto* column = new QVBoxLayout(this);
    column->addWidget(list);
    column->addWidget(description);

    connect(list, &QListWidget::itemEntered, list, qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
    connect(list, &QListWidget::currentItemChanged, description, [description](const QListWidgetItem* item) {
        if (item != nullptr) description->setText(item->data(Qt::AccessibleDescriptionRole).toString());
    });
    for (const auto chosen : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(list, chosen, this, [this, open](const QListWidgetItem* item) {
            if (result() == Accepted) return;  // some styles signal both for one click
            accept();
            // After the click: a long import handles events, which would delete this list under it.
            const std::string name = item->data(Qt::UserRole).toString().toStdString();
            QTimer::singleShot(0, parentWidget(), [open, name] { open(name); });
        });
    }
    list->setCurrentRow(0);
    resize(QSize(6 * list->gridSize().width() + 44, 3 * list->gridSize().height() + 70)
               .boundedTo(screen()->availableSize()));
}

}  // namespace larmor
