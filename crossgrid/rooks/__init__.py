"""The rooks job: complete rook placements on a grid."""
