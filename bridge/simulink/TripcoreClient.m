classdef TripcoreClient < handle
    %TRIPCORECLIENT Talks to `tripcore run` from plain MATLAB or GNU Octave.
    %   client = TripcoreClient('192.168.10.2');
    %   verdict = client.step(t, left_ankle, right_ankle);    % 60 times a second
    %
    %   It needs udpport: Instrument Control Toolbox, or Octave's instrument-control package.

    properties
        accept_simulated = false  % whether to act on verdicts from a simulated or recorded camera
        answer_wait = 0.008       % s that STEP waits for the answer to its own sample
    end

    properties (Access = private)
        socket
        host
        port
        started
        state
        sequence = 0
        plan_message = []
        plan_number = 0
    end

    methods
        function client = TripcoreClient(host, port, local_port)
            if nargin < 1, host = '127.0.0.1'; end
            if nargin < 2, port = 9763; end
            if nargin < 3, local_port = 9764; end
            if exist('OCTAVE_VERSION', 'builtin'), pkg('load', 'instrument-control'); end
            local_host = '0.0.0.0';
            if strncmp(host, '127.', 4) || strcmp(host, 'localhost'), local_host = '127.0.0.1'; end
            client.socket = udpport('LocalHost', local_host, 'LocalPort', local_port, 'Timeout', 1);
            client.host = host;
            client.port = port;
            client.started = tic;
            client.state = tripcore_failsafe_start();
        end

        function verdict = step(client, time, left_ankle, right_ankle)
            %STEP Send the feet, and return the verdict that is safe to act on.
            client.sequence = client.sequence + 1;
            feet = tripcore_pack_feet(client.sequence, time, left_ankle, right_ankle);
            verdict = client.exchange(feet);
        end

        function verdict = exchange(client, feet)
            %EXCHANGE As STEP, for feet that you packed: short, long or with landings.
            if ~isempty(client.plan_message), client.send(client.plan_message); end
            client.send(feet);
            sent = tic;
            verdict = client.receive(feet(4));
            % With no PAUSE, whose shortest wait can be 15 ms on Windows.
            while client.state.newest(4) ~= feet(4) && toc(sent) < client.answer_wait
                verdict = client.receive(feet(4));
            end
        end

        function plan(client, foot, varargin)
            %PLAN Have a step judged, and trust `clear` for it alone. As TRIPCORE_PACK_PLAN, with
            %   no number. It goes out with each sample. PLAN(0) goes back to the guess.
            number = 1;
            if ~isempty(client.plan_message), number = client.plan_message(3) + 1; end
            client.plan_message = tripcore_pack_plan(number, foot, varargin{:});
            client.plan_number = number * (foot ~= 0);
        end

        function send(client, message)
            %SEND Send any packed message.
            bytes = typecast(double(message(:)'), 'uint8');
            write(client.socket, bytes, 'uint8', client.host, client.port);
        end

        function verdict = receive(client, feet_time)
            %RECEIVE Drain to the newest verdict. Give FEET_TIME if this computer sends the feet.
            if nargin < 2, feet_time = []; end
            clock_time = toc(client.started);
            queue = client.drain();
            sequences = zeros(1, size(queue, 2));
            for column = 1:size(queue, 2)
                values = tripcore_read_verdict(queue(:, column));
                sequences(column) = values(3);
            end
            [~, newest] = max(sequences);
            [verdict, client.state] = tripcore_failsafe(client.state, queue(:, newest), ...
                clock_time, feet_time, client.accept_simulated, client.plan_number);
        end
    end

    methods (Access = private)
        function queue = drain(client)
            % A column a datagram. MATLAB counts all waiting bytes, Octave only the next datagram.
            queue = zeros(512, 0, 'uint8');
            for attempt = 1:1000
                count = client.socket.NumBytesAvailable;
                if count == 0, break; end
                bytes = uint8(read(client.socket, count, 'uint8'));
                if mod(numel(bytes), 512) == 0
                    queue = [queue, reshape(bytes, 512, [])]; %#ok<AGROW>
                end
            end
        end
    end
end
