#pragma once

#include <array>
#include <string>
#include <vector>
#include "scene/observables.h"

namespace larmor {

struct TableColumn {
    std::string name;   ///< in a file
    std::string label;  ///< in a plot
    std::string unit;
    int bins = 0;  ///< if it is an axis of a tally
    bool logarithmic = false;
};

/// A line that is drawn over a plot, in the units of its first two columns. It is not saved as numbers.
struct TableMark {
    std::string label;
    std::vector<std::array<double, 2>> points;
};

/// The numbers of one diagnostic. The window plots it, and both the window and `run` save it.
struct Table {
    enum class Drawn {
        Lines,      ///< each further column against the first
        Histogram,  ///< the middle of a bin, and its count
        Density,    ///< the middle of a cell, and its count, with the first of two or three axes fastest
        Points      ///< two coordinates, and the particle's id
    };

    std::string title;
    std::string note;
    Drawn drawn = Drawn::Lines;
    std::string valueLabel;  ///< of lines
    std::vector<TableColumn> columns;
    std::vector<double> values;  ///< row after row; not a number where there is none
    std::vector<TableMark> marks;
    bool leavesSomeOut = false;  ///< as the note says
    bool toScale = false;        ///< a shape or an angle shows truly only if both axes have one scale

    std::vector<Observable> present;  ///< its axes, if it bins the particles as they are now

    std::size_t rows() const { return columns.empty() ? 0 : values.size() / columns.size(); }
    double at(std::size_t row, std::size_t column) const { return values[row * columns.size() + column]; }
};

}  // namespace larmor
