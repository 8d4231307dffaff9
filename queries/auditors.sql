-- How many clips has each auditor answered, whatever the answer?
SELECT auditor, count(DISTINCT clip_id) AS answered
FROM verdicts
WHERE decision != 'undo' AND origin != 'draft'
  AND uid NOT IN (SELECT undoes FROM verdicts WHERE undoes IS NOT NULL)
GROUP BY auditor
ORDER BY auditor
