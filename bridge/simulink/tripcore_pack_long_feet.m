function message = tripcore_pack_long_feet(feet, left_toe, right_toe, left_rotation, ...
                                           right_rotation, pelvis, pelvis_rotation)
%TRIPCORE_PACK_LONG_FEET The long feet message: 32 doubles.
%   FEET comes from TRIPCORE_PACK_FEET. Points are x, y, z and rotations are w, x, y, z.
%   Give [] for a part that you never have. A part with NaN in it is left out of this sample.

%#codegen
message = zeros(32, 1);
message(1:10) = feet;
message(1) = 7302;
message = with_part(message, 1, 12:17, [left_toe(:); right_toe(:)]);
message = with_part(message, 2, 18:25, [left_rotation(:); right_rotation(:)]);
message = with_part(message, 4, 26:28, pelvis(:));
message = with_part(message, 8, 29:32, pelvis_rotation(:));
end

function message = with_part(message, bit, places, values)
if ~isempty(values)
    if all(isfinite(values))
        message(11) = message(11) + bit;
        message(places) = values;
    end
end
end
