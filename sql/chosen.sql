-- The view `chosen`: the samples that the parameters select, all of one event. A parameter that is
-- not set selects everything.

CREATE TEMPORARY VIEW in_range AS
  SELECT * FROM samples
  WHERE (getvariable('service') IS NULL OR service = getvariable('service'))

    -- The days spare reading most files. A recording without a clock lies in the day that it began.
    AND (getvariable('since_ns') IS NULL OR (
      time_ns >= CAST(getvariable('since_ns') AS BIGINT) AND
      day >= DATE '1969-12-31' + CAST(floor(CAST(getvariable('since_ns') AS BIGINT) / 864e11) AS INT)))
    AND (getvariable('until_ns') IS NULL OR (
      time_ns < CAST(getvariable('until_ns') AS BIGINT) AND
      day <= DATE '1970-01-01' + CAST(floor(CAST(getvariable('until_ns') AS BIGINT) / 864e11) AS INT)))

    AND (getvariable('key_1') IS NULL OR labels[getvariable('key_1')] = getvariable('value_1'))
    AND (getvariable('key_2') IS NULL OR labels[getvariable('key_2')] = getvariable('value_2'))
    AND (getvariable('key_3') IS NULL OR labels[getvariable('key_3')] = getvariable('value_3'))
    AND (getvariable('key_4') IS NULL OR labels[getvariable('key_4')] = getvariable('value_4'));

-- Weights of different events must never be added up. The default is CPU time, if there is any.
CREATE TEMPORARY VIEW chosen_event AS
  SELECT event, unit FROM in_range
  WHERE getvariable('event') IS NULL OR event = getvariable('event')
  GROUP BY event, unit
  ORDER BY event IN ('cpu', 'cycles') DESC, sum(samples) DESC, event, unit
  LIMIT 1;

CREATE TEMPORARY VIEW chosen AS
  SELECT in_range.* FROM in_range JOIN chosen_event USING (event, unit);

-- The frames of the service's stacks, with their names.
CREATE TEMPORARY VIEW named_frames AS
  SELECT * FROM stack_frames JOIN frames USING (service, day, frame_id)
  WHERE getvariable('service') IS NULL OR service = getvariable('service');
