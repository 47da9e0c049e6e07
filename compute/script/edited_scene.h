#pragma once

#include <span>

#include "formats/held_arrays.h"
#include "scene/scene.h"

namespace larmor {

/// A program's numbers, row after row.
struct NumberArray {
    std::span<const double> values;
    std::vector<std::size_t> shape;
};

/// A scene that a program changes, with the arrays that it has been given. A wrong change throws, and changes nothing.
class EditedScene {
public:
    /// A scene file, a file of fields or particles, or the name of a built-in scene.
    static EditedScene open(const std::string& name, const std::vector<std::string>& assignments = {});

    /// Paths in it count from the working folder.
    static EditedScene fromText(const std::string& text, const std::vector<std::string>& assignments = {});

    const Scene& scene() const { return scene_; }

    /// Each is KEY=VALUE, as --set takes it.
    void set(const std::vector<std::string>& assignments);

    /// In place of a source's draws. Returns the path that the scene now names them by.
    std::string setParticles(std::size_t source, const NumberArray& position, const NumberArray& velocity,
                             const std::optional<NumberArray>& weight, const std::optional<NumberArray>& time,
                             const std::optional<NumberArray>& centre);

    /// Adds a field over x, y and z, or over r and z, or gives them to the field of that number. Returns its path
    /// likewise.
    std::string addMap(const std::vector<NumberArray>& axes, const std::optional<NumberArray>& electric,
                       const std::optional<NumberArray>& magnetic, std::optional<std::size_t> field = {});

private:
    EditedScene(std::string text, std::string name, const std::vector<std::string>& assignments);

    /// Starts again from the text of a scene.
    void rewrite(const Scene& scene);

    void dropUnusedArrays();

    // As on the command line, so that an error names the same place.
    std::string text_, name_;
    std::vector<std::string> assignments_;

    Scene scene_;
    std::vector<std::shared_ptr<const HeldArrays>> held_;
};

/// Throws, naming the array and the row, unless it has this shape and is finite.
void checkArray(const std::string& name, const NumberArray& array, const std::vector<std::size_t>& shape);

}  // namespace larmor
