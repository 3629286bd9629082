"""The regrid job: rebuild a grid from its answers."""
