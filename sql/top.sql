-- The functions with the highest self cost.

WITH costs AS (
  SELECT service, day, stack_id, event, unit,
         sum(samples) AS samples, sum(CAST(weight AS DECIMAL(38))) AS weight
  FROM chosen
  GROUP BY service, day, stack_id, event, unit
),

-- A sample counts once towards a total, however often recursion puts the function on its stack.
on_stacks AS (
  SELECT function, full_name, module, event, unit, samples, weight,
         max(position) = depth AS is_leaf
  FROM costs JOIN named_frames USING (service, day, stack_id)
  GROUP BY service, day, stack_id, depth, function, full_name, module, event, unit, samples, weight
),

functions AS (
  SELECT function, full_name, module, event, unit,
         sum(CASE WHEN is_leaf THEN samples ELSE 0 END) AS self_samples,
         sum(CASE WHEN is_leaf THEN weight ELSE 0 END) AS self_weight,
         sum(samples) AS total_samples,
         sum(weight) AS total_weight
  FROM on_stacks
  GROUP BY function, full_name, module, event, unit
),

whole AS (SELECT nullif(CAST(sum(weight) AS DOUBLE), 0) AS weight FROM costs)

SELECT CAST(self_weight AS DOUBLE) / whole.weight AS self_share,
       self_weight,
       CAST(self_samples AS BIGINT) AS self_samples,
       CAST(total_weight AS DOUBLE) / whole.weight AS total_share,
       total_weight,
       CAST(total_samples AS BIGINT) AS total_samples,
       function, module, full_name, event, unit
FROM functions CROSS JOIN whole
ORDER BY self_weight DESC, total_weight DESC, full_name, module
