function message = tripcore_pack_markers(sequence, time, first, second, third)
%TRIPCORE_PACK_MARKERS The three markers on the camera: 14 doubles.
%   Each is x, y, z in metres. NaN, or NDI's huge negative number, means that it is hidden.

%#codegen
message = zeros(14, 1);
message(1:2) = [7305; 1];
message(3) = sequence;
message(4) = time;
markers = [first(:), second(:), third(:)];
for marker = 1:3
    if all(abs(markers(:, marker)) < 1e7)
        message(5) = message(5) + 2^(marker - 1);
        message(3 * marker + (3:5)) = markers(:, marker);
    end
end
end
