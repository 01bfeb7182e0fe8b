import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ListedCluster } from "../../support/services.js";

const MODULE = `import { algebra, int, scalar } from "terzo";
import { factor } from "./parts/factor.mjs";
const heading = { name: "scaled", help: "Scales.", example: ["scaled(0)", "0"] };
export default algebra({ name: "Scaling", operators: [scalar({ ...heading, args: [int], result: int, run: (n) => n * factor })] });
`;

test("a server must have a plug-in's very code, wherever it lies", async () => {
  const cluster = await ListedCluster.create({ size: 1 });
  onTestFinished(() => cluster.remove());
  function copy(name, factor) {
    const folder = join(cluster.folder, name);
    mkdirSync(join(folder, "parts"), { recursive: true });
    writeFileSync(join(folder, "index.mjs"), MODULE);
    writeFileSync(join(folder, "parts", "factor.mjs"), 'export { factor } from "../number.mjs";\n');
    writeFileSync(join(folder, "number.mjs"), `export const factor = ${factor};\n`);
    return ["--algebra", join(folder, "index.mjs")];
  }
  await cluster.startServer(1, ...copy("on-server", 2));
  const same = await cluster.startMaster({ flags: copy("same", 2) });
  expect(await same.number("hadoopMapAll(scaled(21)) sum[Result]")).toBe(42);
  const newer = await cluster.startMaster({ flags: copy("newer", 3) });
  expect(await newer.error("query hadoopMapAll(scaled(1)) count")).toMatch(
    /has other code for Scaling than the master/,
  );
});
