function ground = tripcore_unpack_ground(received, verdict, accept_simulated)
%TRIPCORE_UNPACK_GROUND The ground ahead: kind, distance, rise, run and slope.
%   RECEIVED is 9 doubles or 72 uint8. VERDICT is what TRIPCORE_FAILSAFE last returned: unless that
%   is fresh and of the same moment, the kind is 0, unknown. So it is with a simulated camera,
%   unless ACCEPT_SIMULATED is true. A value that the kind lacks is NaN.

%#codegen
values = tripcore_read_message(received, 7309, 9);
kind = values(5);
refused = mod(floor(verdict.reasons / 2^24), 2) == 1 && ~(nargin > 2 && accept_simulated);
if refused || ~(any(kind == 0:7) && verdict.sequence > 0 && abs(values(4) - verdict.time) <= 0.1)
    kind = 0;
end
ground.kind = kind;
ground.distance = NaN;
ground.rise = NaN;
ground.run = NaN;
ground.slope = NaN;
if kind >= 2, ground.distance = values(6); end
if any(kind == 1:5), ground.rise = values(7); end
if any(kind == 4:5), ground.run = values(8); end
if kind == 1 || kind >= 4, ground.slope = values(9); end
end
