-- Which clips could not be fetched, and why?
SELECT clips.id, sources.name, clips.language, clips.failure AS cause
FROM clips
JOIN sources ON sources.id = clips.source_id
WHERE clips.state = 'failed'
ORDER BY sources.name
