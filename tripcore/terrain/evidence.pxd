# Weighs one frame's heights against what each column already holds, and says what the column is.
#
# A column keeps a running mean and its standard deviation, so near frames count for more than far
# ones, and old frames fade before drift can smear them. A height that the noise cannot explain
# counts for much more: things that appear or are taken away show within a few frames.
from tripcore.terrain.grid cimport Cells
from tripcore.terrain.survey cimport Run, Sighted

# `likeness` is the correlation between this frame's noise and the columns' own.
cdef void weigh(Cells* cells, const Run* run, const Sighted* sighted, float likeness) noexcept nogil
