"""The built-in plugins. They use the same hooks as any other, and each imports its code on first use."""

from . import astra, auto, embedders, layout, local, models, ohd, planner, readers

BUILT_IN = (readers, layout, local, auto, models, planner, astra, ohd, embedders)
