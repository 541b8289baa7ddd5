function verdict = tripcore_unpack_verdict(received)
%TRIPCORE_UNPACK_VERDICT A verdict's fields by name; level 0 if RECEIVED is not a verdict.
%   This does not know whether the verdict is fresh. Act only on what TRIPCORE_FAILSAFE returns.

%#codegen
values = tripcore_read_verdict(received);
verdict.sequence = values(3);
verdict.time = values(4);
verdict.level = values(5);
verdict.reasons = values(6);
verdict.left_landing = values(7:9);
verdict.right_landing = values(10:12);
verdict.valid = values(13);
verdict.stop = values(14);
verdict.left_advice = values(15:17);
verdict.right_advice = values(18:20);
verdict.left_risk = values(21);
verdict.right_risk = values(22);
verdict.hazard_foot = values(23);
verdict.hazard_probability = values(24);
verdict.hazard_in = values(25);
verdict.hazard_position = values(26:27);
verdict.hazard_height = values(28);
verdict.left_swinging = values(29);
verdict.left_landing_in = values(30);
verdict.left_toe_off_in = values(31);
verdict.left_heel_strike_in = values(32);
verdict.left_toe_clearance = values(33);
verdict.left_landing_cov = values(34:36);
verdict.right_swinging = values(37);
verdict.right_landing_in = values(38);
verdict.right_toe_off_in = values(39);
verdict.right_heel_strike_in = values(40);
verdict.right_toe_clearance = values(41);
verdict.right_landing_cov = values(42:44);
verdict.belt_velocity = values(45:46);
verdict.walker = values(47);
verdict.command_number = values(48);
verdict.command_accepted = values(49);
verdict.feed_age = values(50);
verdict.depth_age = values(51);
verdict.missed_slots = values(52);
verdict.compute_time = values(53);
verdict.worst_compute_time = values(54);
verdict.rejected = values(55);
verdict.rejection = values(56);
verdict.children = values(57);
verdict.children_down = values(58);
verdict.restarts = values(59);
verdict.records_dropped = values(60);
verdict.real_time = values(61);
verdict.plan = values(62);
verdict.left_free_length = values(63);
verdict.right_free_length = values(64);
% A length of 0 is a real step, which closes the feet. No length is ever <= NaN.
if mod(floor(values(13) / 64), 2) == 0, verdict.left_free_length = NaN; end
if mod(floor(values(13) / 128), 2) == 0, verdict.right_free_length = NaN; end
end
