function message = tripcore_pack_landings(feet, left_state, left_landing, ...
                                          right_state, right_landing)
%TRIPCORE_PACK_LANDINGS Feet with your own predicted landing spots: 40 doubles.
%   FEET comes from TRIPCORE_PACK_FEET or TRIPCORE_PACK_LONG_FEET. A state is 0 for no prediction,
%   1 for the swing under way and 2 for the foot's next swing. A landing is x, y, z of the ankle, in
%   the feet's frame as of now: on a treadmill, the spot of belt that the foot will land on.

%#codegen
message = zeros(40, 1);
message(1:numel(feet)) = feet;
message(1) = 7307;
if left_state ~= 0 && all(isfinite(left_landing))
    message(33) = left_state;
    message(34:36) = left_landing;
end
if right_state ~= 0 && all(isfinite(right_landing))
    message(37) = right_state;
    message(38:40) = right_landing;
end
end
