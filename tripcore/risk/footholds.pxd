# Between the forecast and the check: on which level does each swing land, and by what way?
#
# A swing stays on its own level, whatever lies on its landing spot, unless something shows that the
# wearer means to step to another:
#
#   a plan        its rise, which must then be a tread's
#   the feet      a foot joins the other; on a flight, it passes it to the next tread, one rise on
#   the foot      it is already above the tread that it is heading for, or below the edge
#
# Such a swing is taken to pass each edge by its clearance, as far as the foot can still rise. Paths
# lose the rise of a ramp, as the map has.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.gait.forecast cimport MAX_ALTERNATIVES, MAX_SWINGS, Forecast, Swing
from tripcore.risk.shoe cimport Shoe
from tripcore.terrain.columns cimport Columns

cdef struct Foothold:           # of one swing; m. All zero on the floor.
    float start, end            # the levels under its two footprints, above the floor
    float nosing                # along the swing, where the level that it lands on begins
    float riser[2]              # from, to: where the map blurs the riser beside which the shoe fits
    float hip                   # how far that is behind the landed ankle

cdef struct Intent:
    bint planned[2]             # [LEFT or RIGHT]: the foot's first swing is its plan's
    float clearance[2]
    bint near_edges             # a step or stairs lie within the next swings
    float grade[2]              # the slope underfoot, in x and y

cdef struct Footholds:
    Foothold each[MAX_SWINGS + MAX_ALTERNATIVES]    # the forecast's swings, then the others
    bint uneven                 # one that is judged starts or ends off the floor


# Bends the swings to the ground. Returns GAIT_UNPREDICTABLE if a foot rests at a height that the
# map cannot explain, or 0.
cdef uint32_t settle(Forecast* forecast, const Intent* intent, const Body* body, const Shoe* shoes,
                     const Columns* columns, Footholds* out) noexcept nogil
