import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../../api/wiring.ts";
import { CancelFlag, checkExpression, evaluate, parseExpression, SessionScope } from "../../../core/host.ts";
import { algebra, service, UserError } from "../../../core/index.ts";
import { openSession } from "../../support/session.js";

let act;
const probe = algebra({
  name: "Probe",
  operators: [
    {
      name: "probe",
      signature: "-> int",
      help: "Runs what the test wants.",
      example: ["probe()", "0"],
      volatile: true,
      bind: ({ context }) => ({ type: "int", run: () => act(context) ?? 0 }),
    },
  ],
});

let first;
beforeEach(async () => {
  first = await openSession({ algebras: [probe] });
});
afterEach(() => first.close());

function within(session, action) {
  act = action;
  return session.plain("probe()");
}

test.each([
  ["query", [1, 2, 3, 4], [1, 2, 3, 4]],
  ["session", [1, 1, 2, 1], [2]],
  ["database", [1, 1, 1, 2], [1]],
  ["engine", [1, 1, 1, 1], []],
])("a service of the %s scope is shared and closed as that says", async (scope, instances, closedEarly) => {
  let made = 0;
  const closed = [];
  const numbered = service("numbered", () => ++made, { scope, close: (number) => closed.push(number) });
  const second = await openSession({ beside: first });
  const seen = [];
  for (const session of [first, first, second]) seen.push(await within(session, (context) => context.use(numbered)));
  await second.close();
  await first.run("close database;\nopen database test;");
  seen.push(await within(first, (context) => context.use(numbered)));
  expect([seen, closed]).toEqual([instances, closedEarly]);

  await first.session.close();
  first.engine.end();
  expect(closed.toSorted()).toEqual([...new Set(instances)]);
});

test("a service that keeps its context can use it in later commands", async () => {
  const reader = service("reader", (context) => () => context.objects.valueOf("x"));
  for (const value of [1, 2]) {
    await first.command(`let_ x = ${value}`);
    expect(await within(first, (context) => context.use(reader)())).toBe(value);
  }
});

test.each(["succeeds", "fails", "is cancelled"])("a query that %s leaves no memory and no file", async (ending) => {
  const files = () => readdirSync(join(first.home, "databases", "TEST", "data"));
  let held;
  const outcome = within(first, (context) => {
    context.memory.reserve().grow(1000);
    context.store.blob(new Uint8Array(100_000));
    held = [context.memory.reserved, files().length];
    if (ending === "fails") throw new UserError("it fails");
    if (ending === "is cancelled") first.cancel.set();
    context.checkCancelled();
  });
  expect(await outcome.then(String, ({ message }) => message)).toMatch(
    { succeeds: /^0$/, fails: /it fails/, "is cancelled": /cancelled/ }[ending],
  );
  expect([held, first.context.memory.reserved, files()]).toEqual([[1000, 1], 0, []]);
});

test("a service that fails to close neither undoes the command nor keeps its memory", async () => {
  const close = () => {
    throw new Error("stuck");
  };
  const stubborn = service("stubborn", ({ memory }) => Number(memory.reserve().grow(8)), { scope: "query", close });
  act = (context) => context.use(stubborn);
  await first.command("let x = probe()");
  expect([await first.plain("x"), first.context.memory.reserved]).toEqual([1, 0]);
  expect(first.warnings).toEqual(["cannot tidy up after the command: stuck"]);
});

test("a thread without a database runs queries, each with its own cancel flag", () => {
  const session = new SessionScope(createEngine({}));
  onTestFinished(() => session.end());
  const sum = (cancel) => {
    const query = session.startQuery({ cancel });
    try {
      const { context } = query;
      const list = parseExpression("intstream(1, 4) transformstream sum[Elem]", context.registry);
      return evaluate(checkExpression(list, context), context);
    } finally {
      query.end();
    }
  };
  const raised = new CancelFlag();
  raised.set();
  expect(() => sum(raised)).toThrow(/cancelled/);
  expect(sum(new CancelFlag())).toBe(10);
  expect(() => session.use(service("cache", () => 0, { scope: "database" }))).toThrow(/belongs to a database/);
});
