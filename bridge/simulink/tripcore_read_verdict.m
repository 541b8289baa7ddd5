function values = tripcore_read_verdict(received)
%TRIPCORE_READ_VERDICT The 64 values of a verdict, or zeros if RECEIVED is not a sound verdict.
%   RECEIVED is 64 doubles or 512 uint8, in either byte order.

%#codegen
values = zeros(64, 1);
if isa(received, 'uint8') && numel(received) == 512
    values(:) = typecast(received(:), 'double');
elseif isa(received, 'double') && numel(received) == 64
    values(:) = received;
end
if values(1) ~= 7304
    % Bytes, since a Simulink model has no 64-bit integers unless "Support long long" is on.
    bytes = flipud(reshape(typecast(values, 'uint8'), 8, 64));
    values(:) = typecast(bytes(:), 'double');
end
if ~(values(1) == 7304 && values(2) == 1 && all(isfinite(values)) && any(values(5) == 0:3))
    values(:) = 0;
end
end
