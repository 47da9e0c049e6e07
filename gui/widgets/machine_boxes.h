#pragma once

#include <QComboBox>
#include <QSpinBox>
#include <functional>

namespace larmor {

/// The CPU, and then each CUDA device. If CUDA is unavailable, its entries are disabled.
QComboBox* deviceBox(const QString& name, const std::string& cpuEntry, const std::function<void(int)>& chosen);

/// CPU threads, with 0 for all.
QSpinBox* threadsBox(const QString& name, int value, const std::function<void(int)>& changed);

}  // namespace larmor
