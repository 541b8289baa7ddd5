function message = tripcore_pack_plan(number, foot, step_length, duration, clearance, width, rise)
%TRIPCORE_PACK_PLAN The step that the exoskeleton means to take next: 10 doubles.
%   Give each plan a new NUMBER from 1, send it until a verdict's plan shows it, and give that
%   number to TRIPCORE_FAILSAFE. Metres and seconds.
%   FOOT         1 left, 2 right; 0 cancels the plan, and needs no further argument
%   STEP_LENGTH  of the ankle ahead of the other one; 0 closes the feet
%   DURATION     of the swing
%   CLEARANCE    the sole's greatest height
%   WIDTH, RISE  optional: change of the feet's spacing, to the left; height above the other ankle

%#codegen
message = zeros(10, 1);
message(1:2) = [7308; 1];
message(3) = number;
message(5) = foot;
if nargin > 2
    message(6) = step_length;
    message(7) = duration;
    message(8) = clearance;
end
if nargin > 5, message(9) = width; end
if nargin > 6, message(10) = rise; end
end
