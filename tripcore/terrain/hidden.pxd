# What the highest sample of a column does not tell: what is under an overhang, and down a drop.
# These look at the few raised or sunken columns of a run, one by one.
from tripcore.terrain.grid cimport Cells
from tripcore.terrain.survey cimport Run, Sighted, Survey

# Before the run is weighed. Rays that pass beneath a top free the voxels there, and floor that is
# seen beneath it does not count against it.
cdef void look_under(Cells* cells, Survey survey, const Run* run, Sighted* sighted) noexcept nogil

# Afterwards. A sunken column's depth is at first that at which its ray ends, somewhere further on.
# Samples that fall in the column itself give its bottom.
cdef void sound(Cells* cells, Survey survey, const Run* run,
                const Sighted* sighted) noexcept nogil

# A ray that ends far below the floor shows a deep drop, or a lamp's image. The image slides along
# the floor as the camera moves, so a column is a drop only once it has stayed deep over a long
# approach. Until then it is unseen.
cdef void tell_drops_from_images(Cells* cells, Survey survey, const Run* run,
                                 const Sighted* sighted) noexcept nogil
