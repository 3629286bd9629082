"""Pictures of grids. This layer knows only marks on cells, so every value above it can draw itself."""
