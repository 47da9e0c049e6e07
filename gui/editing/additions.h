#pragma once

#include "scene/model.h"
#include "scene/things.h"
#include "simulation/plan.h"
#include "view/camera.h"

// New things that suit the scene, so that each does something at once. `inView` is what the camera frames.
namespace larmor {

/// The energy of the first source or one for a gyroradius of `size`/20, in the unit that is shown.
double usualEnergy(const Model& model, const Vec3d& place, double size);

/// With nothing in it, but ready to show field lines and trails.
Scene emptyScene();

Thing addField(Scene& scene, Field field, const Sphere& inView);

/// A cloud amid the apparatus, whose gyration is small enough for that.
Thing addSource(Scene& scene, const Model& model, const Sphere& inView);

/// One for each species of the file. Returns the first.
Thing addSourcesIn(Scene& scene, const FileKeys& file);

/// One particle, like those of the first source, at `speedShare` of their speed.
Source aimedSource(const Scene& scene, const Model& model, const Sphere& inView, const Vec3d& start,
                   const Vec3d& direction, double speedShare);

/// Round the apparatus.
Thing addWall(Scene& scene, const Model& model, const Sphere& inView, const std::string& shape, WallAction action);
Thing addMeshWall(Scene& scene, const std::string& path);
Thing addSolid(Scene& scene, const Model& model, const Sphere& inView);
Thing addNote(Scene& scene, scene::Note note, const Camera& camera);
Thing addPlasma(Scene& scene);
Thing addGas(Scene& scene);
Thing addTally(Scene& scene);
Thing addMeasure(Scene& scene);
Thing addPlot(Scene& scene, const std::string& plot);

/// A copy that stands beside the original.
Thing addCopy(Scene& scene, const Thing& thing, const Sphere& inView);

/// Sets a key that `selects`, and gives the keys that come with it values like the last ones.
void chooseKind(Scene& scene, const Model& model, const std::string& path, std::size_t chosen);

}  // namespace larmor
