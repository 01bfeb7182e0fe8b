import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { UserError } from "../../../core/errors.ts";
import { Moved, serveBridge } from "../../../core/threads/bridge.ts";
import { CancelFlag } from "../../../core/threads/cancel-flag.ts";

/** Runs `caller(bridge, Moved)` in a worker thread and gives its result. */
async function inWorker(handlers, caller, cancel = new CancelFlag()) {
  const contents = `
    import { parentPort, workerData } from "node:worker_threads";
    import * as threads from "./core/threads/bridge.ts";
    parentPort.postMessage((${caller})(new threads.Bridge(workerData), threads.Moved));`;
  const built = buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", write: false });
  const end = serveBridge(handlers, cancel);
  const worker = new Worker(built.outputFiles[0].text, { eval: true, workerData: end, transferList: [end.port] });
  return (await once(worker, "message"))[0];
}

test("answers reach their own calls, in whatever order they come", async () => {
  const result = await inWorker({ after: (ms, value) => sleep(ms, value) }, (bridge) => {
    const slow = bridge.start("after", 30, "slow");
    bridge.start("after", 0, "abandoned").abandon();
    const quick = bridge.start("after", 0, "quick");
    return [slow.wait(), quick.wait(), bridge.call("after", 0, undefined)];
  });
  expect(result).toEqual(["slow", "quick", undefined]);
});

test("moved buffers leave the sender", async () => {
  const handlers = { reverse: (bytes) => new Moved(bytes.reverse(), [bytes.buffer]) };
  const result = await inWorker(handlers, (bridge, Move) => {
    const bytes = Uint8Array.of(1, 2, 3);
    return [[...bridge.call("reverse", new Move(bytes, [bytes.buffer]))], bytes.length];
  });
  expect(result).toEqual([[3, 2, 1], 0]);
});

test("a user's error stays one, and cancelling ends a wait", async () => {
  const cancel = new CancelFlag();
  const handlers = {
    refuse: () => Promise.reject(new UserError("no", { hint: "try yes" })),
    break: () => Promise.reject(new TypeError("bug")),
    hang: () => new Promise(() => cancel.set()),
  };
  const caller = (bridge) =>
    ["refuse", "break", "hang"].map((name) => {
      try {
        return bridge.call(name);
      } catch (error) {
        return [error.constructor.name, error.message, error.hint];
      }
    });
  expect(await inWorker(handlers, caller, cancel)).toEqual([
    ["UserError", "no", "try yes"],
    ["Error", "bug", undefined],
    ["Cancelled", "cancelled", undefined],
  ]);
});
