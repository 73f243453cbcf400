-- Folded stacks, for `hotlens view` or any other flame graph tool.

WITH costs AS (
  SELECT service, day, stack_id, unit,
         sum(samples) AS samples, sum(CAST(weight AS DECIMAL(38))) AS weight
  FROM chosen
  GROUP BY service, day, stack_id, unit
),

mean AS (SELECT CAST(sum(weight) AS DOUBLE) / nullif(sum(samples), 0) AS period FROM costs),

-- The count is samples if that moves no share by more than half a point, as it would where hosts
-- sample at different rates. Otherwise it is in the event's unit.
rates AS (
  SELECT max(unit) <> 'bytes' AND sum(abs(weight - samples * period)) <= 0.01 * sum(weight)
           AS is_one_rate
  FROM costs CROSS JOIN mean
),

names AS (
  SELECT service, day, stack_id, position, replace(stable_name, ';', ':') AS name
  FROM named_frames
  UNION ALL
  SELECT service, day, stack_id, 0 AS position, '[incomplete: ' || incomplete || ']' AS name
  FROM stacks
  WHERE incomplete IS NOT NULL
),

named_stacks AS (
  SELECT array_agg((position, name)) AS pairs, samples, weight
  FROM costs JOIN names USING (service, day, stack_id)
  GROUP BY service, day, stack_id, samples, weight
),

lines AS (
  SELECT join_in_order(pairs) AS stack, CASE WHEN is_one_rate THEN samples ELSE weight END AS count
  FROM named_stacks CROSS JOIN rates
)

SELECT stack, sum(count) AS count
FROM lines
GROUP BY stack
ORDER BY stack
