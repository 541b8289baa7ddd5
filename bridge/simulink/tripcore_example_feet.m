function [left_ankle, right_ankle] = tripcore_example_feet(time)
%TRIPCORE_EXAMPLE_FEET Made-up ankles on a treadmill at 0.8 m/s, to try the link with no suit.

%#codegen
left_ankle = ankle(time, 0.1);
right_ankle = ankle(time + 0.65, -0.1);
end

function position = ankle(time, y)
speed = 0.8;
stride_time = 1.3;
swing_time = 0.65;  % from heel rise to the foot lying flat
into_stride = mod(time, stride_time);
phase = min(into_stride / swing_time, 1);
progress = phase - sin(2 * pi * phase) / (2 * pi);
lift = 0.12 * sin(pi * phase^0.75)^2;
position = [speed * (stride_time * progress - into_stride) - 0.26; y; 0.08 + lift];
end
