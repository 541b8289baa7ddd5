function values = tripcore_read_message(received, kind, count)
%TRIPCORE_READ_MESSAGE The COUNT values of a message, or zeros if RECEIVED is not a sound KIND.
%   RECEIVED is doubles or their bytes as uint8, in either byte order.

%#codegen
values = zeros(count, 1);
if isa(received, 'uint8') && numel(received) == 8 * count
    values(:) = typecast(received(:), 'double');
elseif isa(received, 'double') && numel(received) == count
    values(:) = received;
end
if values(1) ~= kind
    % Bytes, since a Simulink model has no 64-bit integers unless "Support long long" is on.
    bytes = flipud(reshape(typecast(values, 'uint8'), 8, count));
    values(:) = typecast(bytes(:), 'double');
end
if ~(values(1) == kind && values(2) == 1 && all(isfinite(values)))
    values(:) = 0;
end
end
