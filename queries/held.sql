-- Which clips are held, and why?
SELECT clips.id, sources.name, clips.license AS fetched_under, clips.hold_reason AS reason
FROM clips
JOIN sources ON sources.id = clips.source_id
WHERE clips.state = 'held'
ORDER BY sources.name
