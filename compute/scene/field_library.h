#pragma once

#include <string>
#include <vector>

#include "formula/units.h"
#include "scene/scene.h"

namespace larmor {

/// A field of the library in resources/fields: a formula, and the settings that it is written in.
struct FieldModel {
    struct Setting {
        std::string name;
        std::string description;
        std::string unit;  ///< in SI; empty for a plain number
        Dimension dimension;
        Entry value, min, max;  ///< the default and the slider's ends, in an SI scene
        Entry normalized;       ///< the default in a normalized scene
        bool positive = false;
        bool date = false;  ///< the formula gets it as a constant, and not as a parameter
    };

    std::string name;
    std::string title;
    std::string description;
    std::string reference;
    std::vector<Setting> settings;
    Field formula;
    /// Where the formula gives B itself: a vector potential of it, for the diagnostics and the induced E.
    VectorEntry potentialOfB = zeroVector;
    std::vector<scene::Solid> solids;  ///< its coils, or its planet
};

const std::vector<FieldModel>& fieldLibrary();
const FieldModel& fieldModel(const std::string& name);

/// What a field says for a setting, or else the default.
Entry settingOf(const Field& field, const FieldModel::Setting& setting, Units units);

/// Lines that stand for μ₀ and ε₀ in a normalized scene.
std::vector<Entry> normalizedConstants();

/// The same field, with the model's formulas written out. Its settings become the first definitions.
Field asFormula(const Field& field, const Scene& scene);

/// The reference of the models, in Markdown.
std::string fieldLibraryManual();

}  // namespace larmor
