"""Everything that differs between Linux and Windows. No other module tests the platform."""
