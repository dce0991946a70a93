#!/usr/bin/env python3
"""The least that any analysis of scores could do: load each NPY file and sort it."""
import sys

import numpy as np

for path in sys.argv[1:]:
    np.load(path).sort()
