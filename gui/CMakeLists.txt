find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)

add_library(larmor_gui STATIC
  document.cpp icons.cpp main_window.cpp scene_files.cpp status_bar.cpp theme.cpp window_command.cpp
  engine/baseline_meter.cpp engine/engine.cpp engine/frame_exchange.cpp engine/live_scene.cpp engine/playback.cpp
  lab_page/background_job.cpp lab_page/lab_page.cpp lab_page/lab_settings_card.cpp lab_page/row_table.cpp lab_page/sheet_view.cpp
  lab_page/source_view.cpp lab_page/tune_dialog.cpp
  panels/entry_row.cpp panels/fields_panel.cpp panels/form_defaults.cpp panels/launch_panel.cpp panels/panel.cpp
  panels/machine_boxes.cpp panels/parameter_row.cpp panels/particles_panel.cpp
  plots/chart_plot.cpp plots/chart_plot_bars.cpp plots/chart_plot_lines.cpp plots/chart_view.cpp plots/plot_style.cpp
  plots/sector_picture.cpp plots/timing_panel.cpp
  view/camera.cpp view/color_map.cpp view/color_scale.cpp view/exposure.cpp view/gl.cpp view/grid_painter.cpp
  view/overlay.cpp view/overlay_pass.cpp view/point_pass.cpp view/renderer.cpp view/shared_buffer.cpp view/view_widget.cpp)
set_target_properties(larmor_gui PROPERTIES AUTOMOC ON)
target_include_directories(larmor_gui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(larmor_gui PUBLIC larmor_cli Qt6::Widgets Qt6::OpenGLWidgets PRIVATE QCustomPlotQt6::QCustomPlotQt6)
# Parsing Qt's headers is most of the time that these files take to compile.
target_precompile_headers(larmor_gui PRIVATE <QtWidgets> <QOpenGLExtraFunctions>)

add_executable(larmor main.cpp)
target_link_libraries(larmor PRIVATE larmor_gui)
