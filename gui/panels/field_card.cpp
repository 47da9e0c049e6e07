#include "panels/field_card.h"

#include <fmt/format.h>

#include <QMenu>

#include "panels/file_rows.h"
#include "panels/key_rows.h"
#include "panels/slider_row.h"
#include "scene/field_library.h"
#include "scene/field_report.h"
#include "scene/keys.h"

namespace larmor {
namespace {

const PlacedFile& fileOf(const Document& document, std::size_t field) {
    return *std::ranges::find(document.model().files, field, &PlacedFile::field);
}

/// Builds the widgets, none of which keeps a reference to it.
class FieldCard {
public:
    FieldCard(QFormLayout& card, Document& document, std::size_t index, const Unfolded& unfolded,
              std::function<void(const std::string&)> unfold)
        : document_(document),
          index_(index),
          field_(document.scene().fields[index]),
          key_(fmt::format("field.{}", index)),
          unfolded_(unfolded),
          unfold_(std::move(unfold)),
          card_(card) {}

    std::set<std::string> build() {
        QToolButton* more =
            smallButton(nameOf("more"), "more", "Show the keys that this field does not use yet", [] {});
        more->setMenu(more_ = new QMenu(more));
        more->setPopupMode(QToolButton::InstantPopup);
        if (field_.type == FieldType::Model) {
            addModel(more);
        } else if (field_.type == FieldType::File) {
            addFile(more);
        } else {
            addTyped(more);
        }
        std::set<std::string> left{"type", "define", "phi", "A", "E", "B", "g"};
        for (const FileKey& key :
             field_.type == FieldType::File ? std::span(fieldFileKeys()) : std::span<const FileKey>())
            left.insert(key.name);
        const bool placed = field_.center != zeroVector || field_.rotation != zeroVector ||
                            (field_.type == FieldType::Model && !fieldModel(field_.model).solids.empty());
        if (field_.type != FieldType::Uniform && !shows("placement", "Centre and rotation", placed))
            left.insert({"center", "rotation"});
        if (field_.type != FieldType::Uniform && !shows("repeat", "Copies in a row", field_.repeat != Repeat()))
            left.insert("repeat");
        if (!shows("induced", "Induced E", !field_.induced)) left.insert("induced");
        if (more_->isEmpty()) more->hide();
        return left;
    }

private:
    QString nameOf(const std::string& part) const { return QString::fromStdString(key_ + "." + part); }

    /// What a control calls to change this field.
    auto editor(ErrorLabel* errors = nullptr) const {
        return [&document = document_, index = index_,
                error = errors != nullptr ? errors : error_](const std::function<void(Field&)>& change) {
            error->report(document.edit([&](Scene& scene) { change(scene.fields[index]); }, Rebuild::Yes));
        };
    }

    /// If not, the menu offers it.
    bool shows(const std::string& part, const QString& label, bool used) {
        if (used || unfolded_.contains(key_ + "." + part)) return true;
        more_->addAction(label, more_, [unfold = unfold_, key = key_ + "." + part] { unfold(key); })
            ->setObjectName(nameOf(part + ".show"));
        return false;
    }

    void addModel(QToolButton* more) {
        const FieldModel& model = fieldModel(field_.model);
        QToolButton* open = smallButton(nameOf("open"), "edit as formula", "Replace the model by its formulas",
                                        [edit = editor(), &document = document_] {
                                            edit([&](Field& field) { field = asFormula(field, document.scene()); });
                                        });
        QLabel* about = keyLabel("about this model");
        about->setToolTip("<p>" + escaped(model.description) + "</p><p>" + escaped(model.reference) + "</p>");
        if (!field_.name.empty()) about->setText(QString::fromStdString(model.title));
        card_.addRow(row({about, open, more}, 0));
        card_.addRow(error_);
        const Units units = document_.scene().units;
        for (const FieldModel::Setting& setting : model.settings) {
            const auto access = [index = index_, &setting, units](Scene& scene) {
                Field& field = scene.fields[index];
                return std::span(
                    &field.settings.try_emplace(setting.name, settingOf(field, setting, units)).first->second, 1);
            };
            const bool ranged = units == Units::Si;
            auto* slider = new SliderRow(document_, key_ + "." + setting.name, QString::fromStdString(setting.name),
                                         access, ranged ? setting.min : Entry(), ranged ? setting.max : Entry());
            slider->setToolTip(tipFor(document_, key_ + "." + setting.name));
            card_.addRow(slider);
        }
        alignNames(card_);
    }

    void addFile(QToolButton* more) {
        QToolButton* change =
            smallButton(nameOf("path"), "change", "Read another file instead", [edit = editor(), more] {
                const FileKeys keys = askForFile(more->window(), "Read the field from");
                if (!keys.empty()) edit([&](Field& field) { field.file = keys; });
            });
        card_.addRow(row({fileHeading(field_.file), change, more}, 0));
        card_.addRow(error_);
        if (!field_.enabled) return;  // it has not been read
        const FieldFile& file = *fileOf(document_, index_).file;
        addScale("scale", "Scale", 0, 1);
        if (file.coils && shows("groups", "A scale for each group of coils", field_.file.contains("groups"))) {
            const std::vector<CoilGroup>& groups = file.coils->coils().groups;
            for (std::size_t i = 0; const CoilGroup& group : groups)
                addScale("groups", QString::fromStdString(fmt::format("{} {}", group.number, group.name)), i++,
                         groups.size());
        }
        alignNames(card_);
        const auto isAmong = [](const FileKey& key, const QString& names) {
            return names.split(' ').contains(key.name.c_str());
        };
        const auto overrides = [&](const FileKey& key) {
            return !isAmong(key, "path scale groups interpolation outside");
        };
        const bool reading =
            shows("reading", "How the file is read", std::ranges::any_of(fieldFileKeys(), [&](const FileKey& key) {
                      return overrides(key) && field_.file.contains(key.name);
                  }));
        for (const FileKey& key : fieldFileKeys()) {
            if (key.appliesTo(file.format) && (overrides(key) ? reading : !key.choices.empty()))
                addKeyRow(card_, document_, key_ + "." + key.name);
        }
        const auto report = [&document = document_, index = index_, latest = std::make_shared<ImportReport>()] {
            *latest = reportOf(fileOf(document, index), document.scene());
            return latest.get();
        };
        addReport(card_, key_, report, document_);
    }

    /// Number `item` of a key's `count`.
    void addScale(const std::string& key, const QString& label, std::size_t item, std::size_t count) {
        const auto access = [=, index = index_](Scene& scene) {
            std::vector<Entry>& entries = scene.fields[index].file[key];
            entries.resize(count, {"1"});
            return std::span(entries).subspan(item, 1);
        };
        auto* slider = new SliderRow(document_, key_ + "." + key + (key == "scale" ? "" : fmt::format(".{}", item)),
                                     label, access, {"0"}, {"2"});
        slider->findChild<QLabel*>("name")->setTextFormat(Qt::PlainText);
        slider->setToolTip(tipFor(document_, key_ + "." + key));
        card_.addRow(slider);
    }

    void addTyped(QToolButton* more) {
        const bool formula = field_.type == FieldType::Formula;
        QComboBox* types = choiceBox(nameOf("type"), fieldTypeNames, int(field_.type), [](int /*chosen*/) {});
        QObject::connect(types, &QComboBox::activated, [edit = editor(), types, type = field_.type](int chosen) {
            edit([&](Field& field) {
                const Field plain{FieldType(chosen), field.electric, field.magnetic, field.gravity};
                field.type = plain.type;
                if (plain.type == FieldType::Uniform && field != plain)
                    throw InputError("a uniform field has only E, B and g, in Cartesian components");
            });
            types->setCurrentIndex(int(type));
        });
        QWidget* coordinates = !formula ? new QWidget
                                        : choiceBox(nameOf("coordinates"), coordinatesNames, int(field_.coordinates),
                                                    [](int /*chosen*/) {});
        if (auto* box = qobject_cast<QComboBox*>(coordinates)) {
            box->setToolTip(tipFor(document_, key_ + ".coordinates"));
            QObject::connect(box, &QComboBox::activated, [edit = editor(), box, last = field_.coordinates](int chosen) {
                edit([&](Field& field) { field.coordinates = Coordinates(chosen); });
                box->setCurrentIndex(int(last));
            });
        }
        card_.addRow(row({types, coordinates, more}, 1));
        card_.addRow(error_);
        if (formula && shows("define", "Definitions", !field_.definitions.empty())) addDefinitions();
        const bool potentials = field_.potential != Field().potential || field_.vectorPotential != zeroVector;
        if (formula && shows("potentials", "Potentials φ and A", potentials)) {
            card_.addRow(entryRowFor(document_, key_ + ".phi", {"φ"}));
            addVector("A");
        }
        const bool both = !formula || (!potentials && field_.electric == zeroVector && field_.magnetic == zeroVector);
        if (shows("B", "Magnetic field", both || field_.magnetic != zeroVector)) addVector("B");
        if (shows("E", "Electric field", both || field_.electric != zeroVector)) addVector("E");
        if (shows("g", "Gravity", field_.gravity != zeroVector)) addVector("g");
    }

    void addDefinitions() {
        for (std::size_t i = 0; i < field_.definitions.size(); ++i) {
            const std::string part = fmt::format("define.{}", i);
            auto* box = new EntryRow(document_, key_ + "." + part, [index = index_, i](Scene& scene) {
                return std::span(&scene.fields[index].definitions[i], 1);
            });
            card_.addRow(row({box, smallButton(nameOf(part + ".remove"), "×", "Remove this definition",
                                               [edit = editor(), i] {
                                                   edit([&](Field& field) {
                                                       field.definitions.erase(field.definitions.begin() +
                                                                               std::ptrdiff_t(i));
                                                   });
                                               })},
                             0));
        }
        auto* added = new QLineEdit;
        added->setObjectName(nameOf("define.new"));
        added->setPlaceholderText("Name a part, as in s = x^2 + y^2");
        added->setEnabled(field_.definitions.size() < definitionLimit);
        auto* error = new ErrorLabel;
        QObject::connect(added, &QLineEdit::returnPressed, [edit = editor(error), added] {
            edit([&](Field& field) { field.definitions.push_back({added->text().toStdString()}); });
        });
        card_.addRow(added);
        card_.addRow(error);
    }

    EntryRow* addBoxes(const std::string& part, bool stacked) const {
        QStringList labels;
        for (QString name : componentNames(field_.coordinates))
            labels << QString::fromStdString(part) + "<sub>" + name.replace("phi", "φ").replace("theta", "θ") +
                          "</sub>";
        return entryRowFor(document_, key_ + "." + part, stacked ? labels : QStringList());
    }

    void addVector(const char* symbol) {
        const bool stacked = field_.type == FieldType::Formula;  // formulas need the whole width
        if (stacked) return card_.addRow(addBoxes(symbol, true));
        Field field = field_;
        const std::string unit = document_.model().normalized ? "" : " (" + keysOf(field).find(symbol)->unit + ")";
        addBoxes(symbol, false)->addTo(card_, QString::fromStdString(symbol + unit));
    }

    Document& document_;
    std::size_t index_;
    const Field& field_;
    std::string key_;
    const Unfolded& unfolded_;
    std::function<void(const std::string&)> unfold_;
    QFormLayout& card_;
    ErrorLabel* error_ = new ErrorLabel;
    QMenu* more_ = nullptr;
};

}  // namespace

std::set<std::string> addFieldRows(QFormLayout& card, Document& document, std::size_t index, const Unfolded& unfolded,
                                   const std::function<void(const std::string&)>& unfold) {
    return FieldCard(card, document, index, unfolded, unfold).build();
}

}  // namespace larmor
