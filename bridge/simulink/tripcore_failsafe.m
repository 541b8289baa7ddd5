function [verdict, state] = tripcore_failsafe(state, received, clock_time, feet_time, ...
                                              accept_simulated, plan)
%TRIPCORE_FAILSAFE The verdict that is safe to act on now. Call it in every step.
%   STATE             from TRIPCORE_FAILSAFE_START, then from the last call
%   RECEIVED          what the UDP block gives, new or held: 64 doubles or 512 uint8; or []
%   CLOCK_TIME        your clock, in seconds
%   FEET_TIME         the present on the clock that stamps your feet; [] if you send none
%   ACCEPT_SIMULATED  true to accept verdicts made with a simulated or recorded camera
%   PLAN              the number of the step that you mean to take; 0, or left out, for none
%
%   The level is 0 (unknown), with no advice, when the sequence has stalled for 100 ms, when the
%   verdict answers feet over 100 ms old, when it is simulated, or when it clears another step than
%   yours. Test level == 1, never level < 2.

%#codegen
patience = 0.1;
simulated_bit = 2^24;
if nargin < 6, plan = 0; end

values = tripcore_read_verdict(received);
stalled = ~within(clock_time - state.advanced, patience);
% After a stall a lower number is a controller that started again.
if values(1) == 7304 && (values(3) > state.sequence || (stalled && values(3) ~= state.sequence))
    state.newest = values;
    state.sequence = values(3);
    state.advanced = clock_time;
    if stalled
        state.resumed = clock_time;
    end
end

% What first arrives after a stall may have sat in a queue, so wait for one more verdict.
fresh = state.advanced > state.resumed && within(clock_time - state.advanced, patience);
if ~isempty(feet_time)
    fresh = fresh && abs(feet_time - state.newest(4)) <= patience;
end
verdict = tripcore_unpack_verdict(state.newest * double(fresh));
simulated = mod(floor(verdict.reasons / simulated_bit), 2) == 1;
another_step = verdict.level == 1 && verdict.plan ~= plan;
if verdict.level == 0 || another_step || (simulated && ~accept_simulated)
    verdict.level = 0;
    verdict.stop = 0;
    verdict.left_advice(:) = 0;
    verdict.right_advice(:) = 0;
end
if simulated && ~accept_simulated
    verdict.left_free_length = NaN;
    verdict.right_free_length = NaN;
end
end

function inside = within(seconds, limit)
inside = seconds >= 0 && seconds <= limit;
end
