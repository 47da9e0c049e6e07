#pragma once

#include "formats/fixtures.h"
#include "simulation/field_sampler.h"
#include "testing.h"

namespace larmor::testing {

using Settings = std::vector<std::string>;

/// For tests whose scenes name files, which it keeps in a temporary folder.
class FileScenes {
protected:
    std::string file(const QString& name, const std::string& text) const {
        files_->write(name, text);
        return files_->pathOf(name).toStdString();
    }

    /// The scene that `base` gives, with `text` as its field's file.
    Scene withFile(const std::string& text, Settings settings = {}, decltype(unitScene)* base = unitScene) {
        settings.insert(settings.begin(),
                        "field=[{type='file', path='" + file(QString::number(++written_), text) + "'}]");
        return base(settings);
    }

    static Vec3d magneticAt(const Scene& scene, const Vec3d& point) {
        return FieldSampler(buildModel(scene)).at(point, 0).magnetic;
    }
    static std::string errorOf(const Scene& scene) {
        return inputErrorOf([&] { buildModel(scene); });
    }

    std::optional<Shell> files_;
    int written_ = 0;
};

}  // namespace larmor::testing
