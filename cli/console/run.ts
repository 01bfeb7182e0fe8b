import { spawn } from "node:child_process";
import { type ConsoleOptions, withConsole } from "../../server/console/console.ts";
import { reportFailure } from "../commands/with-session.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

function openBrowser(url: string): void {
  const [program, ...args] = process.env.BROWSER ? [process.env.BROWSER] : (OPENERS[process.platform] ?? ["xdg-open"]);
  const complain = () => process.stderr.write(`terzo: ${program} did not start a browser; open the address yourself\n`);
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", complain)
    .on("exit", (status) => status && complain())
    .unref();
}

/** `terzo console`. Gives the exit status. */
export function runConsole(options: ConsoleOptions, opensBrowser: boolean): Promise<number> {
  // Only once each: a second signal ends the process, which the database survives as it does any crash.
  const stopped = new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  return withConsole(options, ({ url, oneTimeUrl, failure }) => {
    process.stdout.write(`console at ${url}\n`);
    if (opensBrowser) openBrowser(oneTimeUrl());
    return Promise.race([stopped, failure]);
  }).then(() => 0, reportFailure);
}
