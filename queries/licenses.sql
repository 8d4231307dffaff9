-- Under which licences are the fetched clips, and how old is the oldest of their latest checks?
SELECT coalesce(clips.license, 'none on record') AS license,
       count(*) AS clips,
       round(sum(clips.samples) / 16000.0 / 60, 1) AS minutes,
       min((SELECT date(max(checked_at)) FROM license_evidence WHERE source_id = clips.source_id)) AS oldest_check
FROM clips
WHERE clips.sha256 IS NOT NULL
GROUP BY clips.license
ORDER BY count(*) DESC, clips.license
