-- What a dataset holds, by service and event.

SELECT service, event, unit,
       CAST(min(day) AS STRING) AS first_day,
       CAST(max(day) AS STRING) AS last_day,
       count(DISTINCT labels['host']) AS hosts,
       count(DISTINCT recording) AS recordings,
       CAST(sum(samples) AS BIGINT) AS samples
FROM in_range
WHERE getvariable('event') IS NULL OR event = getvariable('event')
GROUP BY service, event, unit
ORDER BY service, event, unit
