oriel_module(engine PLUMBING
  SOURCES context.cpp drawable.cpp movement.cpp overlay_placement.cpp overlays.cpp retrace.cpp scene.cpp
    sequence.cpp slideshow.cpp window_plan.cpp
  PUBLIC oriel_render PRIVATE oriel_prepare)
