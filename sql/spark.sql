-- The tables of a dataset, for Spark 4. spark.py first makes the views `sample_files`,
-- `stack_files` and `frame_files`, and the variable `parameters`.

CREATE TEMPORARY FUNCTION getvariable(name STRING) RETURNS STRING
  RETURN session.parameters[name];

CREATE TEMPORARY VIEW samples AS SELECT * FROM sample_files;

-- Each recording brings its own copy of the stacks and frames that it uses.
CREATE TEMPORARY VIEW stacks AS SELECT DISTINCT * FROM stack_files;

CREATE TEMPORARY VIEW frames AS SELECT DISTINCT * FROM frame_files;

CREATE TEMPORARY VIEW stack_frames AS
  SELECT service, day, stack_id, depth, index + 1 AS position, frame_id
  FROM stacks LATERAL VIEW posexplode(frame_ids) AS index, frame_id;

-- From an array of (position, name) to `name;name;name`.
CREATE TEMPORARY FUNCTION join_in_order(pairs ARRAY<STRUCT<position: INT, name: STRING>>)
  RETURNS STRING RETURN array_join(sort_array(pairs).name, ';');
