"""Pictures of a pattern. Private, and imported only when needed: numpy and Pillow are slow to load.

view       what part of the plane a picture shows, and at what scale
tilings    where hexagons and triangles lie on a page
paints     which cells get which colour
raster     a tree's density in each pixel (compiled)
drawing    the pixels of a view
paths      the shapes of an SVG
images     PNG and SVG files, and HTML for notebooks
animation  GIF files
blocks     text for a terminal
plots      population and size against time
"""
