-- Which videos were set aside, and why?
SELECT name AS video, filtered_reason AS reason, declared_seconds AS seconds, creator, title
FROM sources
WHERE filtered_reason IS NOT NULL
ORDER BY reason, id
