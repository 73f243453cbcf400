"""Runs one of the queries beside this file, or one of your own, on Spark 4.

Usage: spark-submit [--master URL] spark.py DATASET QUERY [NAME=VALUE...]

QUERY is summary, top, flame, versions or a file. `flame` prints folded stacks, and the others a
line of JSON for each row. docs/fleet.md lists the parameters.
"""

import json
import re
import sys
from decimal import Decimal
from pathlib import Path

from pyspark.sql import SparkSession  # type: ignore[import]

HERE = Path(__file__).parent
QUERIES = ("summary", "top", "flame", "versions")
PARAMETER = re.compile(r"service|event|(since|until)_ns|(key|value)_[1-4]|version_key|before|after")

# Without these a service called 007 would become the number 7.
PARTITIONS = "service STRING, day DATE"
COLUMNS = {
    "sample": "time_ns BIGINT, event STRING, part STRING, unit STRING, samples BIGINT, "
    "weight BIGINT, stack_id BIGINT, labels MAP<STRING, STRING>, pid INT, process STRING, "
    "tid INT, thread STRING, cpu INT, recording BIGINT",
    "stack": "stack_id BIGINT, incomplete STRING, depth INT, frame_ids ARRAY<BIGINT>",
    "frame": "frame_id BIGINT, function STRING, full_name STRING, stable_name STRING, "
    "module STRING, file STRING, line INT, inlined BOOLEAN",
}


def open_dataset(spark: SparkSession, dataset: str, parameters: dict[str, str]) -> None:
    for table, columns in COLUMNS.items():
        files = spark.read.schema(f"{columns}, {PARTITIONS}").parquet(f"{dataset}/{table}s")
        files.createTempView(f"{table}_files")

    # The values are bound, so they need no quoting.
    spark.sql("DECLARE VARIABLE parameters MAP<STRING, STRING>")
    spark.sql(
        "SET VARIABLE parameters = from_json(:text, 'MAP<STRING, STRING>')",
        {"text": json.dumps(parameters)},
    )

    for name in ("spark.sql", "chosen.sql"):
        for statement in (HERE / name).read_text().split(";\n"):
            if statement.strip():
                spark.sql(statement)


def to_number(value: object) -> int | float | str:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral() else float(value)
    return str(value)


def main(dataset: str, query: str, settings: list[str]) -> None:
    parameters = {"version_key": "version"}
    for setting in settings:
        name, equals, parameters[name] = setting.partition("=")
        if not equals or (query in QUERIES and not PARAMETER.fullmatch(name)):
            sys.exit(f"{setting}: expected NAME=VALUE, with NAME one of {PARAMETER.pattern}")

    text = (HERE / f"{query}.sql" if query in QUERIES else Path(query)).read_text("utf-8-sig")
    spark = SparkSession.builder.appName("hotlens").getOrCreate()
    open_dataset(spark, dataset, parameters)

    for row in spark.sql(text).toLocalIterator():
        if query == "flame":
            print(row["stack"], row["count"])
        else:
            print(json.dumps(row.asDict(recursive=True), default=to_number))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
