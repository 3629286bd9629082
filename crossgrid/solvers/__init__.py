"""The engines that take an encoding: SAT, CP-SAT and the exact model counter."""
