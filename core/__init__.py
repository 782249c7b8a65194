"""The mathematics and the belief model: no Slack, SQL, clock or text parsing."""
