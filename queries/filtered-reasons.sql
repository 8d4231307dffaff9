-- Why were videos set aside?
SELECT filtered_reason AS reason, count(*) AS videos, count(DISTINCT channel_id) AS channels
FROM sources
WHERE filtered_reason IS NOT NULL
GROUP BY filtered_reason
ORDER BY videos DESC, reason
