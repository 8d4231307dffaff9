-- Which clips rest on a permission, when was it granted, and what was said of those that still wait for a grant?
SELECT clips.id AS clip,
       sources.name,
       coalesce(clips.permission_granted_on, 'not granted') AS granted_on,
       coalesce(
           clips.permission_note,
           (SELECT basis FROM license_evidence WHERE source_id = sources.id ORDER BY id DESC LIMIT 1)
       ) AS note
FROM clips JOIN sources ON sources.id = clips.source_id
WHERE clips.permission_granted_on IS NOT NULL OR clips.license LIKE '%permission%'
ORDER BY clips.permission_granted_on, sources.name
