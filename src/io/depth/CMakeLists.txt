# What turns a map's numbers into depth. It needs no picture library, so it is part of the renderer.
oriel_module(depth_map SOURCES holes.cpp inverse_depth.cpp strays.cpp terraces.cpp PUBLIC oriel_core)
