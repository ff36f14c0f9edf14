"""MQTT: the feed of matches, devices that play, and the news between nodes."""
