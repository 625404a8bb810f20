oriel_module(scene SOURCES layered_image.cpp PUBLIC oriel_view)
