-- The shares of functions where the label `version_key` is `before`, against where it is `after`.

WITH costs AS (
  SELECT labels[getvariable('version_key')] = getvariable('after') AS is_after,
         recording, service, day, stack_id, event, CAST(sum(weight) AS DOUBLE) AS weight
  FROM chosen
  WHERE labels[getvariable('version_key')] IN (getvariable('before'), getvariable('after'))
  GROUP BY 1, recording, service, day, stack_id, event
),

on_stacks AS (
  SELECT service, day, stack_id, stable_name, module, max(position) = depth AS is_leaf
  FROM named_frames
  GROUP BY service, day, stack_id, depth, stable_name, module
),

recordings AS (
  SELECT is_after, recording, sum(weight) AS whole FROM costs GROUP BY is_after, recording
),

sides AS (
  SELECT is_after, count(*) AS recordings, sum(whole) AS whole, sum(whole * whole) AS whole_squares
  FROM recordings
  GROUP BY is_after
),

by_recording AS (
  SELECT is_after, recording, stable_name, module, event,
         sum(CASE WHEN is_leaf THEN weight ELSE 0 END) AS self, sum(weight) AS total
  FROM costs JOIN on_stacks USING (service, day, stack_id)
  GROUP BY is_after, recording, stable_name, module, event
),

by_side AS (
  SELECT is_after, stable_name, module, event, sum(self) AS self, sum(total) AS total,
         sum(self * self) AS self_squares, sum(self * whole) AS products
  FROM by_recording JOIN recordings USING (is_after, recording)
  GROUP BY is_after, stable_name, module, event
),

-- The variance of a share, from how far each recording is from it.
shares AS (
  SELECT is_after, stable_name, module, event, self / whole AS self, total / whole AS total,
         (self_squares - 2 * self / whole * products + power(self / whole, 2) * whole_squares)
           / (whole * whole) * recordings / greatest(recordings - 1, 1) AS variance
  FROM by_side JOIN sides USING (is_after)
  WHERE whole > 0
),

-- A version that has no samples would make all code look new or gone.
both_sides AS (SELECT min(recordings) AS fewest FROM sides HAVING count(*) = 2),

changes AS (
  SELECT stable_name AS function, module, event,
         sum(CASE WHEN is_after THEN 0 ELSE self END) AS before_share,
         sum(CASE WHEN is_after THEN self ELSE 0 END) AS after_share,
         CASE WHEN fewest > 1 THEN sqrt(greatest(sum(variance), 0)) END AS error_share,
         sum(CASE WHEN is_after THEN 0 ELSE total END) AS total_before_share,
         sum(CASE WHEN is_after THEN total ELSE 0 END) AS total_after_share
  FROM shares CROSS JOIN both_sides
  GROUP BY stable_name, module, event, fewest
)

SELECT before_share, after_share, after_share - before_share AS change_share, error_share,
       total_before_share, total_after_share, function, module, event
FROM changes
ORDER BY round(abs(after_share - before_share), 12) DESC,
         round(abs(total_after_share - total_before_share), 12) DESC, function, module
