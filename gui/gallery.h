#pragma once

#include <QDialog>
#include <functional>
#include <string>

namespace larmor {

/// The built-in scenes as pictures. A click opens one, and closes the gallery.
class Gallery : public QDialog {
public:
    Gallery(const std::function<void(const std::string& name)>& open, QWidget* parent);
};

}  // namespace larmor
