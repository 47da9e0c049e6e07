#include "widgets/machine_boxes.h"

#include <fmt/format.h>

#include <QStandardItemModel>

#include "cpu/host.h"
#include "simulation/launch_settings.h"
#include "widgets/controls.h"

namespace larmor {

QComboBox* deviceBox(const QString& name, const std::string& cpuEntry, const std::function<void(int)>& chosen) {
    const CudaStatus& cuda = machineGpus();
    std::vector<std::string> names{cpuEntry};
    for (const CudaDevice& device : cuda.devices) {
        names.push_back(fmt::format("CUDA {}: {}", names.size() - 1,
                                    device.name.substr(device.name.starts_with("NVIDIA ") ? 7 : 0)));
    }
    if (cuda.devices.empty()) names.push_back("CUDA: " + cuda.whyUnavailable);
    QComboBox* box = choiceBox(name, names, 0, chosen);
    for (int i = 1; i < box->count(); ++i)
        qobject_cast<QStandardItemModel*>(box->model())->item(i)->setEnabled(cuda.available());
    return box;
}

QSpinBox* threadsBox(const QString& name, int value, const std::function<void(int)>& changed) {
    QSpinBox* box = spinBox(name, 0, cpuCores(), value, changed);
    box->setSpecialValueText(QString("all %1").arg(cpuCores()));
    return box;
}

}  // namespace larmor
