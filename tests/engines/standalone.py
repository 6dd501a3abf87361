"""Mines on a standalone Spark master with two workers, and kills one of them while pairs are counted.

python -m tests.engines.standalone FOLDER     reads sales.parquet there, and writes results.duckdb
"""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import pyspark

import basket
from tests.engines.servers import free_port, listens, spark_builder, wait_for


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)  # with its executor
    process.wait()


def main(folder):
    home, port = Path(pyspark.__file__).parent, free_port()
    master = f"spark://127.0.0.1:{port}"
    environment = os.environ | {"SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_DIRS": str(folder)}
    with ExitStack() as stack:

        def start(role, *arguments):
            command = [home / "bin" / "spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1"]
            command += ["--webui-port", str(free_port()), *map(str, arguments)]
            process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, start_new_session=True)
            stack.callback(kill, process)
            return process

        start("master.Master", "--port", port)
        wait_for(lambda: listens(port), 120)
        workers = [start("worker.Worker", "-c", 1, "-m", "1g", "-d", folder / name, master) for name in ("one", "two")]
        settings = {f"spark.{part}.extraJavaOptions": "-XX:TieredStopAtLevel=1" for part in ("driver", "executor")}
        spark = spark_builder(folder, master, **settings, **{"spark.shuffle.io.maxRetries": "0"}).getOrCreate()
        stack.callback(spark.stop)

        def executors():
            return len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) - 1  # less the driver

        def on_progress(record):
            if record.getMessage().startswith("Size 2"):
                threading.Timer(1, kill, workers[:1]).start()

        wait_for(lambda: executors() == 2, 180)
        logging.getLogger("basket.progress").setLevel(logging.INFO)
        logging.getLogger("basket.progress").addFilter(on_progress)
        db = basket.connect(spark, results=folder / "results.duckdb")
        db.mine(str(folder / "sales.parquet"), min_count=30, min_confidence=0.6, max_length=3, examine="none")
        print(json.dumps({"killed": workers[0].poll() is not None, "executors": executors()}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
