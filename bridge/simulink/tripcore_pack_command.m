function message = tripcore_pack_command(number, code, first, second)
%TRIPCORE_PACK_COMMAND A command: 7 doubles. It is carried out once, however often it is sent.
%   Give each command a new NUMBER from 1, and send it until a verdict's command_number shows it.
%   CODE  0 none            1 set the belt's velocity to (FIRST, SECOND) m/s   2 estimate it again
%         3 reset           4 load profile FIRST                               5 mark event FIRST
%         6 confirm that the unseen ground near the toes is flat and empty

%#codegen
message = zeros(7, 1);
message(1:2) = [7306; 1];
message(3) = number;
message(5) = code;
if nargin > 2, message(6) = first; end
if nargin > 3, message(7) = second; end
end
