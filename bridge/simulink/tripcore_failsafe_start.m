function state = tripcore_failsafe_start() %#codegen
%TRIPCORE_FAILSAFE_START The state of TRIPCORE_FAILSAFE before any verdict.
state.newest = zeros(64, 1);
state.sequence = -Inf;
state.advanced = -Inf;  % when the sequence last moved
state.resumed = -Inf;   % when it first moved after a stall
end
