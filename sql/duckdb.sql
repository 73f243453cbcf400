-- The tables of a dataset, for DuckDB. Set the variable `dataset` to its folder first.

CREATE TEMPORARY MACRO dataset_table(name) AS TABLE
  SELECT * FROM read_parquet(
    getvariable('dataset') || '/' || name || '/*/*/*.parquet',
    hive_partitioning = true, hive_types = {service: VARCHAR, day: DATE});

CREATE TEMPORARY VIEW samples AS SELECT * FROM dataset_table('samples');

-- Each recording brings its own copy of the stacks and frames that it uses.
CREATE TEMPORARY VIEW stacks AS
  SELECT DISTINCT ON (service, day, stack_id) * FROM dataset_table('stacks');

CREATE TEMPORARY VIEW frames AS
  SELECT DISTINCT ON (service, day, frame_id) * FROM dataset_table('frames');

CREATE TEMPORARY VIEW stack_frames AS
  SELECT service, day, stack_id, depth, generate_subscripts(frame_ids, 1) AS position,
         unnest(frame_ids) AS frame_id
  FROM stacks;

-- From an array of (position, name) to `name;name;name`.
CREATE TEMPORARY MACRO join_in_order(pairs) AS
  array_to_string([pair[2] FOR pair IN list_sort(pairs)], ';');
