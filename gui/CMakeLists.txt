find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg)
find_package(glm CONFIG REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)

# The headers are listed for moc.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
add_library(larmor_gui STATIC ${headers})
set_target_properties(larmor_gui PROPERTIES AUTOMOC ON)
target_include_directories(larmor_gui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(larmor_gui PUBLIC larmor_cli larmor_tracing glm::glm Qt6::Widgets Qt6::OpenGLWidgets
  PRIVATE Qt6::Svg OpenGL::EGL)
# Parsing Qt's headers is most of the time that these files take to compile.
target_precompile_headers(larmor_gui PRIVATE ${LARMOR_COMMON_HEADERS} <QApplication> <QBoxLayout> <QComboBox> <QDialog>
  <QFormLayout> <QLabel> <QLineEdit> <QOpenGLExtraFunctions> <QPainter> <QPushButton> <QSpinBox>)

# Each folder is one unit. Only the engine, the stage and the view work on every frame.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_custom_command(OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -DGUI=${CMAKE_CURRENT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/gui_layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${headers} ${sources} ${PROJECT_SOURCE_DIR}/cmake/gui_layers.cmake VERBATIM)
list(REMOVE_ITEM sources main.cpp)
set(folders "")
foreach(source IN LISTS sources)
  set(folder top)
  if(source MATCHES "^([^/]+)/")
    set(folder ${CMAKE_MATCH_1})
  endif()
  list(APPEND folders ${folder})
  list(APPEND sources_in_${folder} ${source})
endforeach()
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  if(folder MATCHES "^(engine|stage|view)$")
    larmor_unit(larmor_gui ${folder} SOURCES ${sources_in_${folder}})
  else()
    larmor_unit(larmor_gui ${folder} SOURCES ${sources_in_${folder}} OPTIONS ${LARMOR_COLD})
  endif()
endforeach()

file(GLOB pictures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*/*.png)
qt_add_resources(larmor_gui pictures BASE ${PROJECT_SOURCE_DIR}/resources FILES ${pictures} PREFIX /)

add_executable(larmor main.cpp layers.checked)
target_link_libraries(larmor PRIVATE larmor_gui)
