"""The API client and yt-dlp, their errors and the licence check."""
