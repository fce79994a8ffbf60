"""What attendees of a focus group reach from their phones."""
