function message = tripcore_pack_feet(sequence, time, left_ankle, right_ankle)
%TRIPCORE_PACK_FEET The feet message: 10 doubles for a UDP Send block.
%   SEQUENCE counts up by one. TIME is in seconds. The ankles are x, y, z in metres, z up.

%#codegen
message = zeros(10, 1);
message(1:2) = [7301; 1];
message(3) = sequence;
message(4) = time;
message(5:7) = left_ankle;
message(8:10) = right_ankle;
end
