#pragma once

#include "solvers/patch.h"

namespace larmor {

/// Conductors in a frame of their own, where together they are about 1 in size, and lie along the axes if they can.
class Assembly {
public:
    /// An endless plane, at a height along their common normal.
    struct Level {
        double height;
        int group;
    };

    /// With `useSymmetry`, it is `axial` if all are round about one line. The last two serve if it `isFlat`.
    Assembly(std::vector<Conductor> inScene, bool useSymmetry, const Vec3d& middle = {}, double extent = 1);

    Vec3d toOwn(const Vec3d& inScene) const;

    /// Whether all are endless planes, which need no solving.
    bool isFlat() const;

    /// The coarse patches of all, but for those that other metal covers.
    SurfacePatch::List patches() const;

    /// The nearest metal, and whose it is.
    std::pair<Foot, int> footOf(const Vec3d& point) const;

    /// Where one group is at 1 and the others at 0, the endless planes alone give this potential.
    double background(int group, const Vec3d& point) const;

    /// What the charges on the surfaces must add to that, on a conductor.
    double wanted(int group, int conductor, const Vec3d& point) const {
        return double(groups[conductor] == group) - background(group, point);
    }

    Vec3d origin;
    std::array<Vec3d, 3> axes{};
    double size;
    bool axial = false;  ///< about its z axis
    std::vector<Conductor> conductors;
    std::vector<int> groups;  ///< of each conductor; those that touch are of one group
    int groupCount = 0;
    std::vector<std::pair<int, int>> contacts;
    Vec3d normal{};
    std::vector<Level> levels;  ///< from the lowest up

private:
    void chooseFrame(bool useSymmetry);
    void findGroups();
};

}  // namespace larmor
