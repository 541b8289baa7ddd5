function values = tripcore_read_verdict(received)
%TRIPCORE_READ_VERDICT The 64 values of a verdict, or zeros if RECEIVED is not a sound verdict.
%   RECEIVED is 64 doubles or 512 uint8, in either byte order.

%#codegen
values = tripcore_read_message(received, 7304, 64);
if ~any(values(5) == 0:3)
    values(:) = 0;
end
end
