function state = tripcore_failsafe_start()
%TRIPCORE_FAILSAFE_START The state of TRIPCORE_FAILSAFE before any verdict.

%#codegen
state.newest = zeros(64, 1);
state.sequence = -Inf;
state.advanced = -Inf;  % when the sequence last moved
state.resumed = -Inf;   % when it first moved after a stall
end
