-- What has each keyword and each city yielded?
-- A person is new to the query that found them first.
WITH asked AS (
    SELECT id, language, 'keyword' AS kind, keywords AS name, calls FROM searches WHERE channel_id IS NULL
    UNION ALL
    SELECT id, language, 'city', coalesce(city, '(no location)'), calls FROM searches WHERE channel_id IS NULL
),
spent AS (
    SELECT language, kind, name, sum(calls) AS calls FROM asked GROUP BY language, kind, name
),
found AS (
    SELECT
        search_hits.search_id,
        search_hits.source_id,
        clips.id AS clip,
        clips.state,
        coalesce(people.merged_into, people.id) AS person,
        row_number() OVER (PARTITION BY coalesce(people.merged_into, people.id) ORDER BY search_hits.id) AS sighting
    FROM search_hits
    LEFT JOIN clips USING (source_id)
    LEFT JOIN people ON people.id = clips.person_id
)
SELECT
    language,
    kind,
    name,
    spent.calls,
    count(DISTINCT source_id) AS videos,
    count(DISTINCT clip) AS clips,
    count(DISTINCT person) FILTER (WHERE sighting = 1) AS new_people,
    count(DISTINCT person) FILTER (WHERE state = 'accepted') AS accepted_people
FROM asked
JOIN spent USING (language, kind, name)
LEFT JOIN found ON found.search_id = asked.id
GROUP BY language, kind, name
ORDER BY language, kind DESC, accepted_people DESC, new_people DESC, name
