"""Works out how each tyre is dented, for shaders/include/tyre_deformation.glsl to draw.

budget -> fan of rays -> runs of hits -> a shape for each -> four contacts -> dents -> buffer
"""
