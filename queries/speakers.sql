-- How many accepted people has each language, and how evenly do they share its time?
WITH each_person AS (
    SELECT clips.language,
           sum(json_extract(span.value, '$[1]') - json_extract(span.value, '$[0]')) / 16000.0 / 60 AS minutes
    FROM clips
    JOIN people ON people.id = clips.person_id
    JOIN json_each(clips.approved) AS span
    WHERE clips.state = 'accepted'
    GROUP BY clips.language, coalesce(people.merged_into, people.id)
)
SELECT language,
       count(*) AS people,
       round(sum(minutes), 1) AS minutes,
       round(sum(minutes) * sum(minutes) / sum(minutes * minutes), 1) AS effective_people,
       round(100 * max(minutes) / sum(minutes)) AS largest_percent
FROM each_person
GROUP BY language
ORDER BY language
