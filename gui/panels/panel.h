#pragma once

#include <QScrollArea>

#include "engine/document.h"
#include "widgets/controls.h"

namespace larmor {

/// Scrolling controls, built again whenever the document reloads.
class Panel : public QScrollArea {
public:
    explicit Panel(Document& document);

protected:
    Document& document() const { return document_; }

    /// Subclasses call this once, at the end of their constructors.
    void rebuild();

    /// Shows what has just been added.
    void scrollToEnd();

    virtual void build(QVBoxLayout& column) = 0;

private:
    Document& document_;
};

}  // namespace larmor
