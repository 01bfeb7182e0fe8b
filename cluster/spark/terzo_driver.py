"""The Spark application of a Terzo session. It runs the jobs that the master asks for, until the master hangs up."""

import json
import os
import shutil
import socket
import sys
import threading

from pyspark import InheritableThread, SparkContext

sys.dont_write_bytecode = True
import terzo_task

control_path, relay = sys.argv[1:]
control = socket.socket(socket.AF_UNIX)
control.connect(control_path)
sending = threading.Lock()


def tell(**message):
    with sending:
        control.sendall(json.dumps(message).encode() + b"\n")


def run(job, label, tasks):
    try:
        spark.setJobGroup(str(job), label, interruptOnCancel=True)
        spark.parallelize(range(tasks), tasks).foreach(lambda task: terzo_task.attempt(relay, job, task))
        tell(job=job)
    except Exception as error:
        tell(job=job, problem=str(error))


try:
    with SparkContext(pyFiles=[terzo_task.__file__]) as spark:
        tell(ui=spark.uiWebUrl)
        for message in map(json.loads, control.makefile(encoding="utf-8")):
            if "cancel" in message:
                spark.cancelJobGroup(str(message["cancel"]))
            else:
                InheritableThread(target=run, kwargs=message, daemon=True).start()
finally:
    shutil.rmtree(os.path.dirname(control_path), ignore_errors=True)
