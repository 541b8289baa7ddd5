function model = tripcore_build_model(host, port, local_port)
%TRIPCORE_BUILD_MODEL Build an example model: feet out, and the safe verdict on a scope.
%   TRIPCORE_BUILD_MODEL(HOST, PORT, LOCAL_PORT); by default '127.0.0.1', 9763 and 9764.
%   It needs Simulink R2018a or later and Instrument Control Toolbox, and saves nothing.
%
%   THIS SCRIPT HAS NEVER RUN IN SIMULINK. The UDP blocks' parameter names are not documented, so it
%   checks each as it goes, and lists those that you must set by hand.
if nargin < 1, host = '127.0.0.1'; end
if nargin < 2, port = 9763; end
if nargin < 3, local_port = 9764; end
% Verdicts are read four times as often as they come, so that a queue empties by itself.
read_period = '1/240';

model = 'tripcore_model';
if bdIsLoaded(model)
    error('tripcore:open', 'Close %s first, saving it under another name to keep it.', model);
end
load_system('instrumentlib');
new_system(model);
set_param(model, 'Solver', 'FixedStepDiscrete', 'FixedStep', read_period, 'StopTime', 'inf', ...
    'EnablePacing', 'on');

function_block = 'simulink/User-Defined Functions/MATLAB Function';
add(model, 'simulink/Sources/Digital Clock', 'Feet clock', 1, 1);
add(model, function_block, 'Pack feet', 2, 1);
add(model, 'instrumentlib/UDP Send', 'Send', 3, 1);
add(model, 'instrumentlib/UDP Receive', 'Receive', 1, 2);
add(model, 'simulink/Sources/Digital Clock', 'Verdict clock', 1, 3);
add(model, function_block, 'Fail safe', 2, 2);
add(model, 'simulink/Sinks/Scope', 'Scope', 3, 2);
set_param([model '/Scope'], 'NumInputPorts', '3');

write_function([model '/Pack feet'], {
    'function message = pack_feet(time)'
    '[left_ankle, right_ankle] = tripcore_example_feet(time);  % put your own ankles here'
    'message = tripcore_pack_feet(round(60 * time), time, left_ankle, right_ankle);'});
write_function([model '/Fail safe'], {
    'function [level, left_landing, right_landing] = fail_safe(received, time)'
    'persistent state'
    'if isempty(state), state = tripcore_failsafe_start(); end'
    'accept_simulated = false;'
    '[verdict, state] = tripcore_failsafe(state, received, time, time, accept_simulated);'
    'level = verdict.level;'
    'left_landing = verdict.left_landing;'
    'right_landing = verdict.right_landing;'});

% Either byte order works in both directions, so it is left as it is.
by_hand = [
    configure([model '/Feet clock'], {'SampleTime', '1/60'})
    configure([model '/Verdict clock'], {'SampleTime', read_period})
    configure([model '/Send'], {'Host', host; 'Port', num2str(port); 'EnableBlockingMode', 'off'})
    configure([model '/Receive'], {
        'Host', host; 'Port', num2str(port); 'LocalPort', num2str(local_port)
        'DataSize', '[64 1]'; 'DataType', 'double'
        'EnableBlockingMode', 'off'; 'SampleTime', read_period})];

wires = {'Feet clock/1', 'Pack feet/1'; 'Pack feet/1', 'Send/1'; 'Receive/1', 'Fail safe/1'
    'Verdict clock/1', 'Fail safe/2'; 'Fail safe/1', 'Scope/1'; 'Fail safe/2', 'Scope/2'
    'Fail safe/3', 'Scope/3'};
for wire = 1:size(wires, 1)
    add_line(model, wires{wire, 1}, wires{wire, 2}, 'autorouting', 'on');
end
open_system(model);
if ~isempty(by_hand)
    warning('tripcore:by_hand', 'Set these by hand before you run the model:%s', ...
        sprintf('\n  %s', by_hand{:}));
end
end

function add(model, library_block, name, column, row)
corner = [220 * column - 180, 120 * row - 80];
add_block(library_block, [model '/' name], 'Position', [corner, corner + [140, 70]]);
end

function write_function(block, lines)
chart = find(sfroot(), '-isa', 'Stateflow.EMChart', 'Path', block);
chart.Script = sprintf('%s\n', lines{:});
end

function by_hand = configure(block, settings)
% Sets each parameter that the block has and reads it back. Returns a line for each that failed.
by_hand = cell(0, 1);
known = fieldnames(get_param(block, 'DialogParameters'));
for row = 1:size(settings, 1)
    [name, value] = settings{row, :};
    problem = '';
    if ~any(strcmpi(name, known))
        problem = ['the block has only ' strjoin(known', ', ')];
    else
        try
            set_param(block, name, value);
            if ~strcmp(get_param(block, name), value), problem = 'it did not keep the value'; end
        catch failure
            problem = failure.message;
        end
    end
    if ~isempty(problem)
        by_hand{end + 1, 1} = sprintf('%s: %s = %s (%s)', block, name, value, problem); %#ok<AGROW>
    end
end
end
