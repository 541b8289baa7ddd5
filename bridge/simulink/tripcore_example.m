function tripcore_example(seconds, varargin)
%TRIPCORE_EXAMPLE Send a made-up walk to `tripcore run`, and print a verdict twice a second.
%   TRIPCORE_EXAMPLE(SECONDS, HOST, PORT, LOCAL_PORT); each is optional.
if nargin < 1, seconds = 10; end
client = TripcoreClient(varargin{:});
client.accept_simulated = true;  % for a trial only: never with a person in the exoskeleton
names = {'unknown', 'clear', 'caution', 'trip'};
started = tic;
for sample = 1:60 * seconds
    time = sample / 60;
    pause(max(time - toc(started), 0));
    [left_ankle, right_ankle] = tripcore_example_feet(time);
    verdict = client.step(time, left_ankle, right_ankle);
    if mod(sample, 30) ~= 0
        continue
    elseif verdict.sequence == 0
        fprintf('%5.1f s  no fresh verdict: is `tripcore run` running, and sending here?\n', time);
    else
        fprintf('%5.1f s  %-7s  reasons %9d  next landings at x = %5.2f and %5.2f m\n', time, ...
            names{verdict.level + 1}, verdict.reasons, verdict.left_landing(1), ...
            verdict.right_landing(1));
    end
end
end
