-- What has each keyword yielded?
-- A person is new to the query that found them first.
WITH asked AS (
    SELECT id, language, keywords, calls FROM searches WHERE channel_id IS NULL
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
    keywords,
    (SELECT sum(calls) FROM asked AS same WHERE same.language = asked.language AND same.keywords = asked.keywords) AS calls,
    count(DISTINCT source_id) AS videos,
    count(DISTINCT clip) AS clips,
    count(DISTINCT person) FILTER (WHERE sighting = 1) AS new_people,
    count(DISTINCT person) FILTER (WHERE state = 'accepted') AS accepted_people
FROM asked
LEFT JOIN found ON found.search_id = asked.id
GROUP BY language, keywords
ORDER BY language, accepted_people DESC, new_people DESC, keywords
