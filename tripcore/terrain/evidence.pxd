# Weighs one frame's heights against what each column already holds, and says what the column is.
#
# A column keeps a running mean and its standard deviation, so near frames count for more than far
# ones, and old frames fade before drift can smear them. A height that the noise cannot explain
# counts for much more: things that appear or are taken away show within a few frames.
# Smear in an obstacle's shadow, where no floor can be seen to clear it, goes back to unseen once
# rays pass through its top.
from tripcore.terrain.grid cimport ColumnGrid
from tripcore.terrain.survey cimport Survey

cdef void weigh(ColumnGrid grid, Survey survey) noexcept nogil
