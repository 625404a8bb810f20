oriel_module(engine PLUMBING SOURCES context.cpp drawable.cpp movement.cpp scene.cpp window_plan.cpp PUBLIC oriel_render)
