"""What SubRip and WebVTT files share."""
